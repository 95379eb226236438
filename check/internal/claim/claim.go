// Package claim is the engine that judges what a document asserts about the repository. Its kinds are in the packages below it.
//
// A claim is true, false or unchecked. Failing to resolve makes it no more than unchecked: false takes evidence that no guard overrules.
package claim

import (
	"sync"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
)

// Claim is one kind's record of an assertion: a Spot, and whatever else the kind needs.
type Claim interface{ spot() *Spot }

// Spot is where a claim stands.
type Spot struct {
	// Start and End bound the reference in the source. They are equal where only its line is known.
	Start, End int
	// Block is nil outside the Markdown body.
	Block *markdown.Block
	// Subject is the same for each mention of one thing, however it is written. Fingerprints are made of it.
	Subject string
	// Ref is the reference, where the source does not spell it plainly.
	Ref string
	// Tentative marks what is most often no claim, such as a lone word in a code span. It is listed only once it is true or has a fault.
	Tentative bool

	read    sync.Once
	reading prose.Reading
}

func (s *Spot) spot() *Spot { return s }

// Kind is a sort of claim: how it is spotted, looked up and doubted.
type Kind[C Claim] struct {
	// Name is what `why` calls it.
	Name  string
	Scope Scope
	// Extract returns a page's claims. Wrap what depends on the text alone in Once, and both sides of a change share it.
	Extract func(*Page) []C
	// Resolve looks a claim up. It is called for many at once.
	Resolve func(Mention[C]) Resolution
	// Sought says what is looked for and where, as in "the script `lint` in `package.json`".
	Sought func(Mention[C]) string
	// Hedges overrule evidence, as the guards of a Fault do. Any one is enough, so their order decides only which reason is given.
	Hedges []Hedge
}

// Mention is a claim on its page.
type Mention[C Claim] struct {
	*Page
	Claim C
}

// Text returns the reference as written.
func (m Mention[C]) Text() string { return m.TextAt(m.Claim.spot()) }

// Says returns how the page speaks of the claim.
func (m Mention[C]) Says() prose.Reading { return m.Reading(m.Claim.spot()) }
