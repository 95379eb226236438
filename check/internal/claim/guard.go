package claim

import "github.com/claudevet/claudevet/check/internal/prose"

// Unless is a guard: a reason to keep quiet in spite of the evidence. `why` prints its name, and after "but" the clause.
// The first that applies is the one that is given.
func (f *Fault) Unless(applies bool, name, clause string) *Fault {
	if applies && f.guard == "" {
		f.guard, f.excuse = name, clause
	}
	return f
}

// Hedge is the guard that most kinds share: the text itself holds back from saying that the thing exists.
type Hedge struct {
	UpTo Evidence
	// Own count in the claim's sentence, and Around in the headings and lead-ins above it.
	Own, Around prose.Hedge
}

// Doubts are the hedges that overrule a plain statement about the project, wherever they stand.
const Doubts = prose.Gone | prose.Banned | prose.Example | prose.Outside

// overruling returns the name and the words of a hedge or a guard that overrules a fault, or "".
func (k *Kind[C]) overruling(m Mention[C], f *Fault) (name, why string) {
	for _, hedge := range k.Hedges {
		if f.Evidence > hedge.UpTo {
			continue
		}
		if name, meaning := (m.Says().Own & hedge.Own).Describe(); name != "" {
			return name, "the sentence " + meaning
		}
		if name, meaning := (m.Says().Around & hedge.Around).Describe(); name != "" {
			return name, "the heading or lead-in above it " + meaning
		}
	}
	return f.guard, f.excuse
}
