package prose

// These are the phrases that claims about lists and sections ask for.
var (
	// CompleteCues say that a list leaves nothing out, and PartialCues that it does so on purpose.
	CompleteCues = newCues("This is the complete list", "complete list|full list|exhaustive|all of|all the|every|the only")
	PartialCues  = newCues("The key modules, among others", "etc|eg|such as|for example|examples|including|among others|and more|and others|key|main|important|notable|selected|等|など")
	// SectionCues make the name of a heading of the words beside them.
	SectionCues = newCues("See the section", "section|sections|heading|chapter|under|see|§|章节|セクション|섹션")
)
