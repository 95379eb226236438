package risk

// The weights were fitted to real commits that corrected an instruction together with the code, and to commits that needed no
// correction. They are rounded, since none is sharp: a third more or less moves recall by about a point.

// What the change did to a term.
const (
	// pathGoneWeight is for the name of a file that was deleted or moved.
	pathGoneWeight = 1.4
	goneWeight     = 1.0
	// leftWeight is for a term that left one file, and is still in another changed one.
	leftWeight = 0.6
	// editedWeight is for a term on a removed line that the file still has.
	editedWeight = 0.35
	// freshWeight is for a term that is new to its file, which makes "never" and "only" untrue.
	freshWeight = 0.25
	// namedWeight is for the name of an edited file.
	namedWeight = 0.2
)

// Where the change did it.
const (
	importWeight = 0.4
	// outsideWeight is for a file beyond the folder that the instructions are for.
	outsideWeight = 0.5
	// sizeDamping is the power by which a term counts less in a long hunk, and again in a file with more than a smallEdit of lines.
	sizeDamping = 0.15
	smallEdit   = 20
	// spreadGain is the power by which a term counts more when several files agree.
	spreadGain = 0.2
)

var roleWeights = [...]float64{manifest: 1.3, code: 1, guide: 0.8, test: 0.4, generated: 0.15, instructions: 0.8}

// How telling the term is.
const (
	commonWeight = 0.45
	// codeSpanWeight is for a plain word between backticks, which is a name.
	codeSpanWeight = 1.3
	// repeatDamping is the power by which a term counts less the more instruction lines have it.
	repeatDamping = 0.33
)

var shapeWeights = [...]float64{plainWord: 0.6, wordPair: 0.8, exactName: 1}

// How terms add up to a line's score.
const (
	termsPerLine = 5
	// otherFileWeight is for terms from another file than the line's best.
	otherFileWeight = 0.5
	// lengthDamping is the power by which a line of more than usualWords counts less, since it shares more by chance.
	lengthDamping = 0.2
	usualWords    = 12
	// sectionShare of the best other score under the same heading is added, since stale lines come together.
	sectionShare = 0.25
	// Skills and their supporting files are often about other things than the repository.
	onCallWeight  = 0.8
	supportWeight = 0.32
	// fewLinesGain is the power by which scores rise where there are under fewLines of instructions, and so fewer chance matches.
	fewLinesGain = 0.25
	fewLines     = 200
)

// Thresholds on a line's score.
const (
	// standsOut is what the best line needs for there to be a list: about one ordinary commit in five reaches it.
	standsOut = 0.55
	// strongScore is reached by about one ordinary commit in twenty.
	strongScore = 1.0
	// listedScore is what each further line needs.
	listedScore = 0.3
)
