package rules

var loadingRules = []*Rule{
	brokenImport, secretImport,
	misplacedFile, brokenSymlink, unreadableFile, oversizedFile, beyondLimits, hiddenAgentsMD, unreadByAgent, codexSizeLimit,
	ruleAlwaysLoads, unmatchableGlob, staleGlob,
	brokenFrontmatter, misspeltKey, missingDescription, longDescription, vagueDescription, listingBudget, longSkill, nameClash,
	droppedSubagent, subagentAllTools,
	conflictMarkers, unclosedFence, divergedCopy,
	invalidSettings, ignoredSetting, deadExclude, deadHook, staleHook, scriptNotExecutable, unreachableScript, deadPermission,
	deadServer, staleServer, staleTool, invalidPlugin, stalePluginPath, pluginReference, failingSkillCommand,
}
