package prose

// These are the phrases that claims about code, lists and sections ask for.
var (
	// PastCues show that a line was rewritten to tell of a removal.
	PastCues = newCues("The wrappers have been removed", "removed|deleted|no longer|deprecated|legacy|renamed|replaced|retired|formerly|previously|used to|was|were|old|"+
		"删除|已删|移除|取代|替换|退役|废弃|原来|削除|廃止|置き換え|삭제|제거|폐기")
	// CompleteCues say that a list leaves nothing out, and PartialCues that it does so on purpose.
	CompleteCues = newCues("This is the complete list", "complete list|full list|exhaustive|all of|all the|every|the only")
	PartialCues  = newCues("The key modules, among others", "etc|eg|such as|for example|examples|including|among others|and more|and others|key|main|important|notable|selected|等|など")
	// SectionCues make the name of a heading of the words beside them.
	SectionCues = newCues("See the section", "section|sections|heading|chapter|under|see|§|章节|セクション|섹션")
)
