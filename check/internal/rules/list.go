package rules

import "slices"

// All lists every rule, in the order of the rule reference.
var All = slices.Concat(staleRules, loadingRules, contentRules, memoryRules)

var staleRules = []*Rule{
	stalePath, staleLink, staleAnchor, staleImport, staleCommand, staleName, staleSymbol, staleVersion, staleDependency, stalePackageManager, staleAbsence,
	staleValue, staleList, stalePointer,
}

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

var contentRules = []*Rule{
	credential, invisibleText, committedLocalFile, homePath,
	contradiction, duplicateRule, longFile, tokenBudget, heavyEmphasis, vagueRule,
	overridesUserRule, shadowsUserRule, missingTool,
}

var memoryRules = []*Rule{
	memoryTruncated, memoryNearLimit, memoryUnloaded, memoryDeadLink, memoryOrphan,
	memoryResolved, memoryAged, memoryPastDate, memoryRelativeDate,
	memoryDuplicate, memoryContradiction, memoryMerge, memoryInlineContent, memoryTaskList, memoryDerivable,
	memoryLongTopic, memoryFrontmatter, memoryFileName,
	memoryPromote, memoryProjectGone,
}

// Find returns the rule with an id, or nil.
func Find(id string) *Rule {
	if i := slices.IndexFunc(All, func(r *Rule) bool { return r.ID == id }); i >= 0 {
		return All[i]
	}
	return nil
}

// Examples of memory rules start with the subagent that loads their folder.
const (
	memoryExampleAgent = "-- .claude/agents/reviewer.md --\n---\nname: reviewer\ndescription: Reviews SQL. Use after a query changes.\nmemory: project\n---\nName each slow query.\n"
	memoryExampleIndex = memoryExampleAgent + "-- .claude/agent-memory/reviewer/MEMORY.md --\n"
	memoryExampleTopic = memoryExampleIndex + "- [Orders](orders.md) - how to query them\n-- .claude/agent-memory/reviewer/orders.md --\n"
)
