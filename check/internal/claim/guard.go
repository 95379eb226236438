package claim

import "github.com/claudevet/claudevet/check/internal/prose"

// Guard is a reason to keep quiet in spite of evidence.
type Guard[C Claim] struct {
	// Name and Why are what `why` prints. Why is a clause that follows "but".
	Name, Why string
	// UpTo is the strongest evidence that the guard may overrule.
	UpTo    Evidence
	Applies func(Case[C]) bool
}

// Case is a mention and one piece of evidence against it.
type Case[C Claim] struct {
	Mention[C]
	*Fault
}

// Hedge is the guard that most kinds share: the text itself holds back from saying that the thing exists.
type Hedge struct {
	UpTo Evidence
	// Own count in the claim's sentence, and Around in the headings and lead-ins above it.
	Own, Around prose.Hedge
}

// Doubts are the hedges that overrule a plain statement about the project, wherever they stand.
const Doubts = prose.Gone | prose.Banned | prose.Example | prose.Outside

// overruling returns the name and the words of a guard that overrules a fault, or "".
func (k *Kind[C]) overruling(c Case[C]) (name, why string) {
	for _, hedge := range k.Hedges {
		if c.Evidence > hedge.UpTo {
			continue
		}
		if name, meaning := (c.Says().Own & hedge.Own).Describe(); name != "" {
			return name, "the sentence " + meaning
		}
		if name, meaning := (c.Says().Around & hedge.Around).Describe(); name != "" {
			return name, "the heading or lead-in above it " + meaning
		}
	}
	for _, guard := range k.Guards {
		if c.Evidence <= guard.UpTo && guard.Applies(c) {
			return guard.Name, guard.Why
		}
	}
	return "", ""
}
