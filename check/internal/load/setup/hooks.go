package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/internal/claudecli"
)

// Hook is a hook that Claude Code registers and that can fire.
type Hook struct {
	Event, Matcher, Type string
	// Action is the command with its arguments, the prompt, or the name of the tool. For a URL, which may hold a token, it is "".
	Action string
	Start  int
}

// Role is what runs a command.
type Role uint8

// The roles.
const (
	HookCommand Role = iota
	StatusLine
	ServerCommand
	// SkillCommand is a !`command` in the body of a skill.
	SkillCommand
)

// Command is a shell command line, or with Direct one program.
type Command struct {
	Literal
	Role Role
	// Event is that of a hook, and HasCwd is set on a server with a `cwd`, which Claude Code ignores.
	Event  string
	HasCwd bool
	// Direct is set where no shell reads the command: it is one program, spaces included, and Args are its arguments.
	Direct bool
	Args   []Literal
	// Plugin is the folder of the marketplace's plugin that the command belongs to, from the marketplace's root.
	Plugin string
}

// IsGuard reports whether an event's hooks can refuse a call. Rather than lose one of those, Claude Code rejects all around it.
func IsGuard(event string) bool { return event == "PreToolUse" || event == "PermissionRequest" }

const (
	lossOfPluginHooks = "every hook in this file is lost"
	adviceOnGroups    = "write a list of groups, each as `{\"matcher\": …, \"hooks\": [{\"type\": \"command\", \"command\": …}]}`"
)

// hookFile reads a plugin's hooks.json.
func (r *reader) hookFile(root *value) {
	if hooks := root.get("hooks"); hooks != nil || root.get("modules") != nil {
		r.hooks(hooks)
		return
	}
	if !slices.ContainsFunc(root.items, func(member *value) bool { return slices.Contains(events(), member.key.Value) }) {
		return
	}
	f := at(root, Fault{Subject: "wrapper", Cause: "its events stand outside `hooks`", Advice: "put them inside `{\"hooks\": …}`"})
	f.Fix, f.Sure = r.wrapped(root, "hooks"), true
	if !holdsGuards(root) {
		f.Loss = lossOfPluginHooks
	}
	r.void(f)
}

// hooks reads an object of events.
func (r *reader) hooks(v *value) {
	if v == nil || v.is(alias|null) {
		return
	}
	if !v.is(object) {
		r.hooksWithoutEvents(v)
		return
	}
	r.repeatedKeys(v)
	for name, member := range v.members() {
		f := at(member.key, Fault{Subject: name})
		switch event := meant(name, events()); {
		case slices.Contains(events(), name):
			r.event(name, member)
		case holdsGuards(member):
			f.Cause, f.Advice = fmt.Sprintf("`%s` is no event, and holds hooks that guard tools", name), "put the events directly under `hooks`"
			r.void(f)
		case member.isEmpty():
		case name == "hooks":
			f.Cause, f.Advice = "`hooks` stands inside `hooks`", "put the events directly under the outer one"
			r.lose(OfHook, "these hooks never run", f)
		// Beside the right spelling, another one is there for another tool.
		case event != "" && (v.get(event) == nil || Bare(name) != Bare(event)):
			f.Cause, f.Advice = fmt.Sprintf("Claude Code has no event `%s`", name), "write `"+event+"`"
			if v.get(event) == nil {
				f.Fix = member.key.becomes(event)
			}
			r.lose(OfHook, "the hooks of this event never run", f)
		// A newer release may have this event.
		case event == "" && holdsHooks(member) && !isSwitchedOff(name):
			f.Cause, f.Advice, f.Minor = fmt.Sprintf("Claude Code %s has no event `%s`", claudecli.Version, name), "use an event such as `PreToolUse`, `PostToolUse` or `Stop`", true
			r.lose(OfHook, "the hooks of this event never run", f)
		}
	}
}

func (r *reader) hooksWithoutEvents(v *value) {
	f := at(v.label(), Fault{Subject: "hooks", Cause: "`hooks` must be an object of events, not " + v.kind.String(), Advice: "put each hook under its event, such as `PreToolUse`"})
	mayHoldGuards := slices.ContainsFunc(v.items, func(item *value) bool { return item.is(object) })
	rejectsAnyList := v.is(list) && (r.Kind == PluginHooks || r.Kind == SubagentHooks)
	if mayHoldGuards || rejectsAnyList {
		r.void(f)
	} else if !v.isEmpty() {
		r.lose(OfHook, "no hook runs", f)
	}
}

// strayHooks reports hooks below a key at the top of a settings file.
func (r *reader) strayHooks(key string, member *value) {
	f := at(member.key, Fault{Subject: key, Cause: fmt.Sprintf("`%s` stands outside `hooks`", key), Advice: "move it into `hooks`"})
	switch {
	case IsGuard(key) && holdsHooks(member):
		r.void(f)
	case holdsGuards(member):
		f.Cause, f.Advice = fmt.Sprintf("`%s` holds hooks that guard tools, outside `hooks`", key), "move them into `hooks`, or out of the file"
		r.void(f)
	case slices.Contains(events(), key) && holdsHooks(member):
		r.lose(OfHook, "the hooks of this event never run", f)
	}
}

func holdsHooks(event *value) bool {
	return slices.ContainsFunc(event.elements(), func(group *value) bool { return group.get("hooks") != nil || group.get("command") != nil })
}

// holdsGuards reports whether an event that guards tools lies anywhere below an object.
func holdsGuards(v *value) bool {
	for key, member := range v.members() {
		if IsGuard(key) && holdsHooks(member) || holdsGuards(member) {
			return true
		}
	}
	return false
}

// reject records a malformed part of an event.
func (r *reader) reject(event, loss string, f Fault) {
	if f.Subject = event + " " + f.Subject; IsGuard(event) {
		f.Cause = fmt.Sprintf("in a `%s` hook, %s", event, f.Cause)
		r.void(f)
	} else {
		r.lose(OfHook, loss, f)
	}
}

func (r *reader) event(event string, groups *value) {
	switch {
	case groups.is(list):
		for _, group := range groups.items {
			r.group(event, group)
		}
	case groups.is(alias | null), groups.isEmpty() && !IsGuard(event):
	default:
		r.reject(event, "the hooks of this event never run", at(groups.key, Fault{Cause: "the event holds " + groups.kind.String() + ", not a list", Advice: adviceOnGroups}))
	}
}

func (r *reader) group(event string, group *value) {
	const loss = "this group of hooks never runs"
	if group.is(alias) {
		return
	}
	hooks, matcher := group.get("hooks"), group.get("matcher")
	if hooks == nil {
		r.reject(event, loss, r.flatEntry(group))
		return
	}
	faults := r.misfits(group, shapes()["group"], "")
	for _, f := range faults {
		if names := matcher.texts(); f.Subject == "matcher" && len(names) > 0 && len(names) == len(matcher.items) {
			joined := r.joined(names, "|")
			f.Advice, f.Fix, f.Sure = "write `"+joined+"`", matcher.becomes(joined), true
		}
		r.reject(event, loss, f)
	}
	fires := len(faults) == 0 && r.matcher(event, matcher)
	if hooks.is(list) {
		for _, hook := range hooks.items {
			if r.hook(event, hook) && fires {
				r.Hooks = append(r.Hooks, Hook{Event: event, Matcher: matcher.scalar(), Type: hook.get("type").scalar(), Action: action(hook), Start: hook.Start})
			}
		}
	}
}

// flatEntry describes a hook that stands where its group belongs.
func (r *reader) flatEntry(entry *value) Fault {
	f := at(entry, Fault{Subject: "entry " + cmp.Or(entry.get("command").scalar(), entry.scalar()), Cause: "the entry has no `hooks` list", Advice: adviceOnGroups})
	if entry.get("type") != nil && entry.get("matcher") == nil {
		f.Advice = "put it inside `{\"hooks\": […]}`"
		f.Fix = []Literal{{`{"hooks": [`, entry.Start, entry.Start}, {"]}", entry.End, entry.End}}
	}
	return f
}

// hook reports whether Claude Code registers a hook.
func (r *reader) hook(event string, hook *value) bool {
	if hook.is(alias) {
		return false
	}
	var faults []Fault
	if !hook.is(object) {
		faults = []Fault{at(hook, Fault{Cause: "a hook must be an object, not " + hook.kind.String(), Advice: "write `{\"type\": \"command\", \"command\": …}`"})}
	} else if faults = r.misfits(hook, shapes()["hook"], ""); len(faults) == 0 {
		faults = r.misfits(hook, shapes()["hook.="+hook.get("type").scalar()], "")
	}
	command := hook.get("command")
	faults = slices.DeleteFunc(faults, func(f Fault) bool { return f.Minor })
	for _, f := range faults {
		if f.Subject == "type" && hook.get("type") == nil && command != nil {
			f.Advice, f.Fix, f.Sure = "add `\"type\": \"command\"`", r.insertedBefore(command, `"type": "command"`), true
		}
		f.Subject += " " + action(hook)
		r.reject(event, "this hook never runs", f)
	}
	if len(faults) == 0 && hook.get("args").is(list) && hasGluedArguments(command.scalar()) {
		f := r.gluedArguments(hook)
		f.Subject, f.Cause = event+" "+action(hook), "with `args`, "+f.Cause
		r.lose(OfHook, "this hook always fails", f)
		return false
	}
	if condition := hook.get("if"); len(faults) == 0 && condition.scalar() != "" && !slices.Contains(toolEvents, event) && event != "PreSkillShellCommand" {
		r.lose(OfHook, "this hook never runs", at(condition.key, Fault{
			Subject: event + " if " + action(hook), Cause: fmt.Sprintf("`if` tests a call of a tool, and `%s` has none", event), Advice: "remove `if`, and test in the command",
		}))
		return false
	}
	if command.is(text) && hook.get("shell").scalar() != "powershell" {
		r.addCommand(Command{Literal: command.Literal, Role: HookCommand, Event: event, Direct: hook.get("args").is(list), Args: hook.get("args").texts()})
	}
	return len(faults) == 0
}

func action(hook *value) string {
	words := []string{cmp.Or(hook.get("command").scalar(), hook.get("prompt").scalar(), hook.get("tool").scalar())}
	for _, arg := range hook.get("args").texts() {
		words = append(words, arg.Value)
	}
	return strings.Join(words, " ")
}

func (r *reader) addCommand(c Command) {
	if r.listed != nil {
		if c.Plugin = r.listed.Folder; c.Plugin == "" {
			return // its files are in another repository
		}
	}
	r.Commands = append(r.Commands, c)
}
