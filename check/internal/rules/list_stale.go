package rules

var staleRules = []*Rule{
	stalePath, staleLink, staleAnchor, staleImport, staleCommand, staleName, staleSymbol, staleVersion, staleDependency, stalePackageManager, staleAbsence,
	staleValue, staleList, stalePointer,
}
