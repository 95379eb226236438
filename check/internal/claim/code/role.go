package code

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Role is what a line does with a name. The later roles show more surely that the name is the project's own.
type Role uint8

// The roles.
const (
	Comment Role = iota
	// Use may be of a library's name.
	Use
	// Key is a key in configuration or in a literal object, and Literal a whole string.
	Key
	Literal
	// Variable is read from the environment.
	Variable
	// Member is a field of a type or a case of an enum.
	Member
	// Declaration is that of a function, method, type or constant.
	Declaration
)

const (
	declaringWords vocab.Words = " func function function* def fn fun class struct enum interface trait type module object record protocol actor mixin typealias newtype" +
		" defp defmodule defmacro defn defn- defun defcustom defvar classdef macro_rules! #define message model sub "
	bindingWords vocab.Words = " const let var val static final "
	// modifiers may stand before a member's name, and show that a binding is no local one.
	modifiers vocab.Words = " export pub pub(crate) pub(super) public private protected internal static async readonly abstract virtual final "
	// statementWords start a line that uses a name.
	statementWords vocab.Words = " return new await throw else if while for switch case yield import from use using require raise assert not and or in defer go override "
	typeWords      vocab.Words = " struct enum class interface type record message protocol trait object model "
	// In these a function starts with its result's type.
	typeFirstLanguages vocab.Words = " java cs c h cc cpp hpp cxx dart groovy "
)

// Role classifies the occurrence.
func (o *Occurrence) Role() Role {
	switch {
	case o.InComment():
		return Comment
	case o.isVariable():
		return Variable
	case o.IsQuoted() && strings.HasPrefix(strings.TrimLeft(o.After[1:], " "), ":"):
		return Key
	case o.IsQuoted() && !o.isImport():
		return Literal
	case !vocab.IsSource(o.File) && o.startsSetting():
		return Key
	case vocab.IsData(o.File) || o.isImport():
		return Use
	case o.isDeclaration():
		return Declaration
	case o.isMember():
		return Member
	case o.startsSetting():
		return Key
	}
	return Use
}

func (o *Occurrence) wordsBefore() []string { return strings.Fields(o.Before) }

func (o *Occurrence) isVariable() bool {
	if !IsShouted(o.Name) {
		return false
	}
	words := o.wordsBefore()
	isSample := strings.Contains(o.File, ".env") && strings.HasPrefix(o.After, "=")
	return isSample || len(words) > 0 && strings.Contains(strings.ToLower(words[len(words)-1]), "env")
}

func (o *Occurrence) isImport() bool {
	words := o.wordsBefore()
	return len(words) > 0 && vocab.Words(" import from use using #include } ").Has(words[0]) && !strings.Contains(o.Before, "(") || strings.Contains(o.Text(), "require(")
}

func (o *Occurrence) startsSetting() bool {
	after := strings.TrimLeft(o.After, " ?")
	isAssigned := strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==") || strings.HasPrefix(after, ":") && !strings.HasPrefix(after, "::") && !strings.HasPrefix(after, ":=")
	return isAssigned && strings.Trim(o.Before, " \t-#") == ""
}

func (o *Occurrence) isDeclaration() bool {
	// The name may follow its receiver, as in "def self.name" and "fun Text.name".
	lead := o.Before
	if space := strings.LastIndexByte(lead, ' '); space >= 0 && strings.HasPrefix(o.After, "(") && strings.HasSuffix(lead, ".") {
		lead = lead[:space+1]
	}
	words := strings.Fields(strings.TrimPrefix(lead, "("))
	switch {
	case slices.ContainsFunc(words, statementWords.Has), strings.ContainsAny(lead, "\"'`"):
		return false
	case len(words) == 0 && !o.isIndented():
		return o.startsSetting() && strings.Contains(o.After, "=") || strings.HasPrefix(o.After, "() {") || strings.HasPrefix(o.After, " <- function") || strings.HasPrefix(o.After, " :: ")
	case len(words) == 0:
		return IsShouted(o.Name) && strings.HasPrefix(o.After, " = ") || o.isMethod(words)
	}
	switch last := words[len(words)-1]; {
	case last == "type" && len(words) == 1 && o.isIndented():
		return strings.Contains(o.After, "=") // without, it is one line of an import list
	case declaringWords.Has(last):
		// In a sentence, or among parameters, other words come first.
		return len(words) <= 4 && !strings.ContainsAny(strings.ReplaceAll(lead[1:], "(crate)", ""), "(,=")
	case words[0] == "func" || words[0] == "function":
		return strings.HasPrefix(o.After, "(") && (strings.HasSuffix(lead, ") ") || strings.HasSuffix(lead, "= "))
	case bindingWords.Has(last) && !strings.HasPrefix(o.After, "("):
		return (!o.isIndented() || modifiers.Has(words[0]) || IsShouted(o.Name)) && strings.ContainsAny(o.After, "=:")
	}
	return o.isMethod(words)
}

// isMethod is for the languages that declare one without a keyword.
func (o *Occurrence) isMethod(words []string) bool {
	if !strings.HasPrefix(o.After, "(") || strings.ContainsAny(o.Before, "=({!&|+") || strings.HasSuffix(o.Before, ".") || strings.Contains(o.LineAbove(), "verride") {
		return false
	}
	if len(words) > 0 {
		return modifiers.Has(words[0]) || typeFirstLanguages.Has(vocab.Extension(o.File)) && isWordByte[words[0][0]] && !strings.HasSuffix(o.Before, "->") && !strings.HasSuffix(o.After, ";")
	}
	opensBody := strings.HasSuffix(o.After, "{") && strings.Count(o.After, "(") == strings.Count(o.After, ")")
	return opensBody && strings.Contains(o.Opener(), "class ")
}

func (o *Occurrence) isMember() bool {
	words := o.wordsBefore()
	isProperty := len(words) > 1 && modifiers.Has(words[0]) && !strings.ContainsAny(o.Before, "=(") && (strings.HasPrefix(o.After, " {") || strings.HasPrefix(o.After, " =") || o.After == ";")
	leadsLine := !slices.ContainsFunc(words, func(word string) bool { return !modifiers.Has(word) && !bindingWords.Has(word) && word != "case" })
	if !o.isIndented() || !leadsLine && !isProperty || strings.HasPrefix(o.After, ".") {
		return false
	}
	opener := strings.Fields(o.Opener())
	if len(opener) == 0 || statementWords.Has(opener[0]) {
		return false
	}
	isGroup := len(opener) == 2 && bindingWords.Has(opener[0]) && opener[1] == "("
	// In a class, a line such as `has_many :posts` or `model_config = ...` is a framework's.
	isBareInClass := opener[0] == "class" && len(words) == 0 && !strings.HasPrefix(o.After, ":")
	return isGroup || !isBareInClass && slices.ContainsFunc(opener[:min(len(opener), 4)], typeWords.Has)
}
