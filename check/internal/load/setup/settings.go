package setup

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/internal/display"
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
	// StaysInProject is set where Claude goes back to the project's folder after each command.
	StaysInProject bool
	// ListingCharacters, from the environment, wins over ListingFraction.
	ListingCharacters, MaxDescription int
	ListingFraction                   float64
	// SkillOverrides holds "on", "name-only", "user-invocable-only" or "off" under a skill's name.
	SkillOverrides map[string]string
}

func (r *reader) settings(root *value) {
	r.holdTo(root, "settings")
	r.hooks(root.get("hooks"))
	r.permissions(root.get("permissions"))
	if command := root.get("statusLine").get("command"); command.is(text) {
		r.Commands = append(r.Commands, Command{Literal: command.Literal, Role: StatusLine})
	}
	for key, member := range root.members() {
		if key != "hooks" && !member.isEmpty() {
			r.strayHooks(key, member)
			r.strayKey(key, member)
		}
	}
	r.misspeltKeys(root, shapes()["settings"])
	r.repeatedKeys(root)
	r.repeatedKeys(root.get("permissions"))
	r.options(root)
	r.countLosses()
}

// countLosses adds, to each fault that voids a settings file, the guards that go with it.
func (r *reader) countLosses() {
	counts := map[string]int{"hook": len(r.Hooks)}
	for _, rule := range r.Permissions {
		counts["`"+rule.List+"` rule"]++
	}
	var lost []string
	for _, noun := range []string{"`deny` rule", "`ask` rule", "hook"} {
		if counts[noun] > 0 {
			lost = append(lost, display.Count(counts[noun], noun))
		}
	}
	for i, f := range r.Faults {
		if f.Topic == OfSettings && lost != nil {
			r.Faults[i].Loss += ", and with it " + strings.Join(lost, " and ")
		}
	}
}

// strayKey reports a key at the top that belongs elsewhere.
func (r *reader) strayKey(key string, member *value) {
	f := at(member.key, Fault{Subject: key})
	if key == "mcpServers" {
		f.Cause, f.Advice = "Claude Code does not read `mcpServers` in a settings file", "move them to `.mcp.json`"
		r.lose(OfServer, "these servers never start", f)
	} else if slices.Contains(permissionLists, key) && member.is(list) {
		f.Cause, f.Advice, f.Minor = fmt.Sprintf("`%s` stands outside `permissions`", key), "move it into `permissions`", key == "allow"
		r.lose(OfPermission, "these rules have no effect", f)
	}
}

// guardKeys are the keys whose loss lets through what was meant to be stopped.
var guardKeys = []string{"hooks", "permissions", "deny", "ask", "sandbox"}

// misspeltKeys reports, at any depth, the near misses of a key that is absent and that their value would fit.
func (r *reader) misspeltKeys(v *value, s *shape) {
	for key, member := range v.members() {
		if known := s.member(key); known != nil {
			r.misspeltKeys(member, known)
			continue
		}
		right := meant(key, s.keys())
		fits := right != "" && len(r.misfits(member, s.below[right], right)) == 0 && (right != "hooks" || member.is(object) && !holdsGuards(member))
		if fits && v.get(right) == nil && !member.isEmpty() {
			r.lose(OfKey, "this setting has no effect", at(member.key, Fault{
				Subject: key, Cause: fmt.Sprintf("Claude Code knows no key `%s`", key), Advice: "write `" + right + "`",
				Fix: member.key.becomes(right), Minor: !slices.Contains(guardKeys, right),
			}))
		}
	}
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
				Minor: !slices.Contains(guardKeys, key) && !slices.Contains(events(), key),
			}))
		}
	}
}

func (r *reader) options(root *value) {
	r.Options = Options{
		Excludes:          root.get("claudeMdExcludes").texts(),
		AutoMemoryEnabled: root.get("autoMemoryEnabled").scalar(), AutoMemoryDirectory: root.get("autoMemoryDirectory").scalar(),
		DisableAllHooks: root.get("disableAllHooks").scalar(), DisabledServers: root.get("disabledMcpjsonServers").texts(),
		SkillOverrides: map[string]string{}, StaysInProject: root.get("env").get("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR") != nil,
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
