package rules

var memoryRules = []*Rule{
	memoryTruncated, memoryNearLimit, memoryUnloaded, memoryDeadLink, memoryOrphan,
	memoryResolved, memoryAged, memoryPastDate, memoryRelativeDate,
	memoryDuplicate, memoryContradiction, memoryMerge, memoryInlineContent, memoryTaskList, memoryDerivable,
	memoryLongTopic, memoryFrontmatter, memoryFileName,
	memoryPromote, memoryProjectGone,
}

// Examples of memory rules start with the subagent that loads their folder.
const (
	memoryExampleAgent = "-- .claude/agents/reviewer.md --\n---\nname: reviewer\ndescription: Reviews SQL. Use after a query changes.\nmemory: project\n---\nName each slow query.\n"
	memoryExampleIndex = memoryExampleAgent + "-- .claude/agent-memory/reviewer/MEMORY.md --\n"
	memoryExampleTopic = memoryExampleIndex + "- [Orders](orders.md) - how to query them\n-- .claude/agent-memory/reviewer/orders.md --\n"
)
