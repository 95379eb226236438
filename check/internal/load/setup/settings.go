package setup

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Options are the settings that bear on what loads. A zero value means that the file does not say.
type Options struct {
	// Excludes are the patterns of claudeMdExcludes.
	Excludes                               []Literal
	AutoMemoryEnabled, AutoMemoryDirectory string
	// BothFiles loads AGENTS.md beside CLAUDE.md.
	BothFiles       bool
	DisableAllHooks string
	DisabledServers []Literal
	// ListingCharacters, from the environment, wins over ListingFraction.
	ListingCharacters, MaxDescription int
	ListingFraction                   float64
	// SkillOverrides holds "on", "name-only", "user-invocable-only" or "off" under a skill's name.
	SkillOverrides map[string]string
}

var aCommandSetting = objectOf(fields{"type": oneOf("command"), "command": aString, "padding": aNumber}, "type", "command")

// settingsShape holds the keys for which another value voids the file. Those that are only skipped are left out.
var settingsShape = func() shape {
	f := fields{
		"permissions": objectOf(fields{
			"allow": aList, "deny": aList, "ask": aList, "additionalDirectories": aStrings,
			"defaultMode":                  oneOf("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"),
			"disableBypassPermissionsMode": {kinds: text | null},
		}),
		"statusLine": aCommandSetting, "fileSuggestion": aCommandSetting,
		"cleanupPeriodDays": aCount, "skillListingMaxDescChars": aCount, "feedbackSurveyRate": aNumber,
		"skillListingBudgetFraction": {kinds: number, accepts: func(n float64) bool { return n > 0 && n <= 1 }, wanted: "above 0 and at most 1"},
		"skillOverrides":             mapOf(oneOf("on", "name-only", "user-invocable-only", "off")),
		"enabledPlugins":             mapOf(shape{kinds: boolean | list}),
		"attribution":                {kinds: boolean | object, fields: fields{"commit": aString, "pr": aString}},
		"sandbox":                    objectOf(fields{"enabled": aBoolean}),
		"defaultShell":               oneOf("bash", "powershell"),
	}
	add := func(s shape, keys string) {
		for key := range strings.FieldsSeq(keys) {
			f[key] = s
		}
	}
	add(aString, `$schema agent apiKeyHelper autoMemoryDirectory autoUpdatesChannel awsAuthRefresh awsCredentialExport gcpAuthRefresh language
		minimumVersion model otelHeadersHelper outputStyle plansDirectory tui`)
	add(aBoolean, `alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled disableAllHooks fastMode includeCoAuthoredBy includeGitInstructions
		prefersReducedMotion promptSuggestionEnabled respectGitignore respondToBashCommands showThinkingSummaries showTurnDuration
		spinnerTipsEnabled syntaxHighlightingDisabled verbose voiceEnabled`)
	add(shape{kinds: boolean | null}, "allowManagedHooksOnly disableSkillShellExecution enableAllProjectMcpServers skipDangerousModePermissionPrompt skipWebFetchPreflight")
	add(aStrings, "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements httpHookAllowedEnvVars")
	add(shape{kinds: list | text, each: &aString}, "disabledMcpjsonServers enabledMcpjsonServers")
	add(anObject, "autoMode env modelOverrides pluginConfigs spinnerVerbs worktree")
	return objectOf(f)
}()

var settingsKeys = append(slices.Sorted(maps.Keys(settingsShape.fields)), "hooks")

func (r *reader) settings(root *value) {
	for _, f := range r.misfits(root, settingsShape, "") {
		r.void(f)
	}
	r.hooks(root.get("hooks"))
	r.permissions(root.get("permissions"))
	if command := root.get("statusLine").get("command"); command.is(text) {
		r.Commands = append(r.Commands, Command{Literal: command.Literal, Role: StatusLine})
	}
	for key, member := range root.members() {
		if key != "hooks" && !r.strayHooks(key, member) {
			r.strayKey(root, key, member)
		}
	}
	r.repeatedKeys(root)
	r.repeatedKeys(root.get("permissions"))
	r.options(root)
}

// strayKey reports a key at the top that is misspelt or belongs elsewhere.
func (r *reader) strayKey(root *value, key string, member *value) {
	f := at(member.key, Fault{Subject: key})
	switch right := meant(key, settingsKeys); {
	case member.isEmpty():
	case key == "mcpServers":
		f.Cause, f.Advice = "Claude Code does not read `mcpServers` in a settings file", "move them to `.mcp.json`"
		r.lose(OfServer, "these servers never start", f)
	case slices.Contains(permissionLists, key) && member.is(list):
		f.Cause, f.Advice, f.Minor = fmt.Sprintf("`%s` stands outside `permissions`", key), "move it into `permissions`", key == "allow"
		r.lose(OfPermission, "these rules have no effect", f)
	case right != "" && root.get(right) == nil && len(r.misfits(member, shapeOfKey(right), right)) == 0:
		r.misspeltKey(member, right)
	}
}

func shapeOfKey(key string) shape {
	if key == "hooks" {
		return anObject
	}
	return settingsShape.fields[key]
}

// guardKeys are the keys whose loss lets through what was meant to be stopped.
var guardKeys = []string{"hooks", "permissions", "deny", "ask", "sandbox"}

func (r *reader) misspeltKey(member *value, right string) {
	r.lose(OfKey, "this setting has no effect", at(member.key, Fault{
		Subject: member.key.Value, Cause: fmt.Sprintf("Claude Code knows no key `%s`", member.key.Value), Advice: "write `" + right + "`",
		Fix: member.key.becomes(right), Minor: !slices.Contains(guardKeys, right),
	}))
}

// repeatedKeys reports the lists and objects that a later key of the same name replaces, as after a careless merge.
func (r *reader) repeatedKeys(v *value) {
	if !v.is(object) {
		return
	}
	for _, member := range v.items {
		if !member.overridden || len(member.items) == 0 {
			continue
		}
		key, winner := member.key.Value, v.get(member.key.Value)
		if r.source[member.Start:member.End] != r.source[winner.Start:winner.End] {
			r.lose(OfKey, fmt.Sprintf("this `%s` has no effect", key), at(member.key, Fault{
				Subject: "repeated " + key, Cause: "the key comes again below, and the last one wins", Advice: "merge the two",
				Minor: !slices.Contains(guardKeys, key) && !slices.Contains(events, key),
			}))
		}
	}
}

func (r *reader) options(root *value) {
	r.Options = Options{
		Excludes:          root.get("claudeMdExcludes").texts(),
		AutoMemoryEnabled: root.get("autoMemoryEnabled").scalar(), AutoMemoryDirectory: root.get("autoMemoryDirectory").scalar(),
		DisableAllHooks: root.get("disableAllHooks").scalar(), DisabledServers: root.get("disabledMcpjsonServers").texts(),
		SkillOverrides: map[string]string{},
	}
	// What is no number leaves 0, which stands for the default.
	r.ListingCharacters, _ = strconv.Atoi(root.get("env").get("SLASH_COMMAND_TOOL_CHAR_BUDGET").scalar())
	r.MaxDescription, _ = strconv.Atoi(root.get("skillListingMaxDescChars").scalar())
	r.ListingFraction, _ = strconv.ParseFloat(root.get("skillListingBudgetFraction").scalar(), 64)
	for name, override := range root.get("skillOverrides").members() {
		r.SkillOverrides[name] = override.scalar()
	}
	for _, plugin := range root.get("pluginConfigs").members() {
		r.BothFiles = r.BothFiles || plugin.get("options").get("instructionFiles").scalar() == "claude-md-and-agents-md"
	}
}
