package paths

import (
	"fmt"
	"path"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// isScriptOfUserSkill reports whether one of the user's own skills names a script where skills keep theirs.
func (m *mention) isScriptOfUserSkill() bool {
	doc := m.page.Doc
	isScript := m.place == asProgram || m.place == inSpan && vocab.IsSource(m.name)
	return doc.User && doc.Type == load.Skill && isScript && m.under == "" && path.Dir(m.name) == "scripts" && !m.rooted
}

// reportUserScript is low, since the skill may be meant for one project that has such a script.
func (m *mention) reportUserScript() claim.Report {
	return claim.Report{
		Message:    fmt.Sprintf("`%s` is neither in this skill's folder nor in this project", m.text()),
		Suggestion: "put the script beside the skill, or say which project has it",
	}
}
