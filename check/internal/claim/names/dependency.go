package names

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/packages"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
)

type dependencyOn = claim.Mention[*dependency]

// Dependency is a library, tool, workspace package or MCP server that a manifest declares, or declared while the text stood.
var Dependency = &claim.Kind[*dependency]{
	Name: "dependency", Scope: claim.AboutRepository, Extract: dependenciesOn, Resolve: resolveDependency,
	Sought: func(m dependencyOn) string { return "`" + m.Text() + "` in every manifest" },
	Hedges: []claim.Hedge{{UpTo: claim.RemovedByChange, Own: prose.Banned | prose.Dropped | prose.Gone | prose.Quoted, Around: prose.Gone}},
}

func resolveDependency(m dependencyOn) claim.Resolution {
	d, now := m.Claim, packages.Now(m.World)
	if kept := d.kept; kept.File != "" {
		return claim.Holds(kept.File).Because(fmt.Sprintf("`%s` declares `%s`", kept.File, kept.Name))
	}
	// A project may use what no manifest declares: a tool that CI fetches, a service without its SDK, a library that another brings along.
	use, s := traceOf(m.World, d.use)
	switch {
	case now.Damage(d.lost.File) != nil:
		m.Tree.NoteUnread(d.lost.File, now.Damage(d.lost.File))
		return claim.Unknown(fmt.Sprintf("`%s` cannot be read", d.lost.File))
	case use.keptIn != "":
		return claim.Unknown(fmt.Sprintf("no manifest declares it any more, but `%s` still names it", use.keptIn))
	case !s.isWhole:
		return claim.Unknown("the code could not be searched in full")
	case d.lost.Role == toolchain.Own && len(m.Tree.Named(m.Text())) > 0:
		return claim.Unknown("no package has that name any more, but a folder does")
	}
	loss := m.NewLoss(d.lost.File, nil)
	if d.lost.Until != nil {
		// History must not make a finding new, since a shallow clone could not see it.
		if use.wasAtBase || m.Base != nil && len(packages.Now(m.Base).Near(m.Page, d.Subject)) > 0 {
			return claim.Unknown("only a sample declared it at the base, or the code still used it there")
		}
		removal, written := packages.Removal(m.World, d.lost), m.WhenWritten(m.Text())
		if removal == nil || written == nil || written.Age <= removal.Age {
			return claim.Unknown("no manifest has declared it since this was written")
		}
		loss = m.NewLoss(d.lost.File, removal)
	}
	before, after := m.Sentence(&d.Spot)
	isLeft := prose.LeavingCues.In(prose.PlainWords(before).Last(4)) || packages.PointsOnward(after) || prose.IsInRecord(m.Doc.Markdown, d.Block)
	isFetched := slices.ContainsFunc([]string{"uvx ", "pipx run ", "dlx "}, func(fetcher string) bool { return m.Holds(fetcher + d.lost.Name) })
	return claim.Missing(loss.Fault(func() claim.Report { return reportDependency(m, loss) }).WeakIf(mayMeanSomethingElse(m)).
		Unless(isLeft, "left-behind", "the text tells of leaving it, or compares something to it").
		Unless(prose.IsUnderBareBan(m.Doc.Markdown, d.Block), "banned", "it stands in a list of what not to use").
		Unless(isFetched, "fetched", "the file runs it with a program that fetches it"))
}

// mayMeanSomethingElse is true in skills, which are often written for any project, for servers, which may have moved to a user's own settings,
// for a part of a name, which may mean a service or its maker, and for what another part of the repository still declares.
func mayMeanSomethingElse(m dependencyOn) bool {
	d := m.Claim
	isMaker := strings.HasPrefix(m.Doc.Text.Source[d.End:], "'s")
	scope, _, isScoped := strings.Cut(d.lost.Name, "/")
	// "TypeScript SDK" need not be `@acme/typescript-sdk`.
	lacksScope := isScoped && strings.HasPrefix(scope, "@") && d.Subject != packages.Key(d.lost.Name) && !strings.HasPrefix(packages.Key(scope), d.Subject)
	isPart := lacksScope || !d.lost.IsOwnName(d.Subject)
	isDeclaredElsewhere := d.lost.Until == nil && len(packages.Now(m.World).Named(d.Subject)) > 0
	return !m.IsProjectGuide() || d.lost.Role == toolchain.Server || isPart || isMaker || isDeclaredElsewhere
}

func reportDependency(m dependencyOn, loss *claim.Loss) claim.Report {
	lost, arrivals := m.Claim.lost, packages.Arrivals(m.World, m.Claim.lost, loss)
	what := map[toolchain.Role]string{toolchain.Server: "the MCP server ", toolchain.Own: "the package "}[lost.Role]
	r := claim.Report{Message: fmt.Sprintf("%s`%s` was removed from `%s` %s", what, lost.Name, lost.File, loss.Cause()), Suggestion: claim.Removal}
	// Among more than a few, none stands out as the successor.
	const few = 3
	switch {
	case lost.Role == toolchain.Own && len(arrivals) == 1:
		r.Message = fmt.Sprintf("the package `%s` was renamed to `%s` %s", lost.Name, arrivals[0], loss.Cause())
		if r.Suggestion = fmt.Sprintf("write `%s`", arrivals[0]); m.Text() == lost.Name {
			// The name may also be that of a program, an image or a release that kept it.
			r.Fixes, r.Unsure = []claim.Fix{{Start: m.Claim.Start, End: m.Claim.End, Text: arrivals[0]}}, true
		}
	case len(arrivals) > 0 && len(arrivals) <= few:
		r.Suggestion += fmt.Sprintf(" (`%s` came as it went)", strings.Join(arrivals, "`, `"))
	}
	return r
}
