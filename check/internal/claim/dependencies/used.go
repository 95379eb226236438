package dependencies

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/claim/inventory"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// A project may use what no manifest declares: a tool that CI fetches, a service without its SDK, a library that another brings along.

// trace is a name that is looked for below one folder.
type trace struct {
	key, folder string
	// isWhole is set where the name counts only as a whole word, and needsImport where source code must also import it.
	isWhole, needsImport bool
}

func traceOf(m mention) trace {
	t := trace{key: m.Claim.Subject, needsImport: isOrdinary(m.Text()) && !strings.ContainsAny(m.Text(), " -_")}
	t.isWhole = t.needsImport || m.Claim.isSpelledOut || m.Claim.lost.Role == toolchain.Own
	if home, folder := inventory.Home(m.Page), inventory.Folder(m.Claim.lost.File); len(inventory.Now(m.World).Named(t.key)) > 0 {
		// Another part of the repository declares it, so only this part's code counts.
		if t.folder = home; tree.Within(home, folder) {
			t.folder = folder
		}
	}
	return t
}

// search is one pass over a tree for many names.
type search struct {
	pending map[string][]trace
	used    map[trace]bool
	letters []byte
}

// markThoseStillUsed sets isStillUsed, also where the code cannot be read.
func markThoseStillUsed(w *claim.World, mentions []mention) {
	s := &search{pending: map[string][]trace{}, used: map[trace]bool{}}
	mentions = slices.DeleteFunc(mentions, func(m mention) bool { return m.Claim.isServer })
	for _, m := range mentions {
		if t := traceOf(m); !slices.Contains(s.pending[t.key], t) {
			s.pending[t.key] = append(s.pending[t.key], t)
		}
	}
	if len(mentions) == 0 {
		return
	}
	var files []string
	for file := range w.Tree.Files("") {
		if !inventory.IsForeign(file) && !vocab.InOutputFolder(file) && mayUsePackages(file) {
			files = append(files, file)
		}
	}
	err := w.Tree.ReadEach(files, func(i int, content []byte) bool {
		s.file(files[i], content)
		return len(s.pending) > 0
	})
	for _, m := range mentions {
		isFolder := m.Claim.lost.Role == toolchain.Own && len(w.Tree.Named(m.Text())) > 0
		m.Claim.isStillUsed = err != nil || isFolder || s.used[traceOf(m)]
	}
}

const (
	setupExtensions vocab.Words = " yml yaml toml nix gradle kts cmake mk just tf bzl bazel dockerfile "
	setupNames      vocab.Words = " makefile justfile dockerfile containerfile procfile brewfile rakefile cmakelists.txt tox.ini "
	// listings name packages without using them.
	listings vocab.Words = " dependabot.yml dependabot.yaml .claudevet.yml pnpm-lock.yaml pnpm-workspace.yaml gemfile.lock go.mod labeler.yml cspell.yaml cspell.config.yaml .coderabbit.yaml "
)

func mayUsePackages(file string) bool {
	name := strings.ToLower(path.Base(file))
	stem, _, _ := strings.Cut(name, ".")
	isSetup := setupExtensions.Has(vocab.Extension(file)) || setupNames.Has(name) || setupNames.Has(stem) || strings.Contains(file, ".husky/")
	isInstruction := strings.Contains("/"+file, "/.claude/") || strings.Contains("/"+file, "/.agents/")
	// Migrations keep the names of the past.
	if strings.HasSuffix(name, ".sql") || strings.Contains(file, "migrations/") || strings.Contains(file, "db/migrate/") || strings.Contains(file, "ISSUE_TEMPLATE/") {
		return false
	}
	return (vocab.IsSource(file) || isSetup || toolchain.IsManifest(file)) && !listings.Has(name) && !isInstruction && !strings.Contains(name, ".min.")
}

// longestLine is beyond what people write, and leaves out minified code.
const longestLine = 1000

var countsInKey = func() (table [256]uint8) {
	for b := range table {
		if vocab.IsLetter(byte(b)) || vocab.IsDigit(byte(b)) {
			table[b] = 1
		}
	}
	return table
}()

// mayHoldName is a quick test that spares nearly every file and line the splitting into names.
func (s *search) mayHoldName(text []byte) bool {
	s.letters = slices.Grow(s.letters[:0], len(text))
	letters, count := s.letters[:len(text)], 0
	// Every byte is written and only a letter or digit is kept, since a branch here is mispredicted at each word.
	for _, b := range text {
		letters[count] = b | ' '
		count += int(countsInKey[b])
	}
	for key := range s.pending {
		if bytes.Contains(letters[:count], []byte(key)) {
			return true
		}
	}
	return false
}

func (s *search) file(file string, content []byte) {
	// With more names than this, the quick test is the slower way.
	const fewNames = 40
	isFew := len(s.pending) <= fewNames
	if isFew && !s.mayHoldName(content) {
		return
	}
	isManifest, isTest := toolchain.IsManifest(file), vocab.IsTest(file)
	isCode := vocab.IsSource(file) && !isManifest && !strings.HasSuffix(file, "sh")
	for raw := range bytes.Lines(content) {
		if len(raw) > longestLine || isFew && !s.mayHoldName(raw) {
			continue
		}
		line := strings.TrimSpace(string(raw))
		if line == "" || code.IsCommentLine(line) {
			continue
		}
		isImport := isCode && (isImportLine(line) || strings.HasSuffix(file, ".go") && strings.HasSuffix(line, `"`))
		if isTest && isCode && !isImport {
			continue
		}
		for _, token := range tokens(line[:commentStart(line)]) {
			if !isCode && vocab.IsData(token) {
				continue // the name of a tool's settings, as in a list of files to skip
			}
			for _, whole := range wholeNames(token, isImport) {
				s.hit(inventory.Key(whole), file, func(t trace) bool { return !t.needsImport || !isCode || isImport })
			}
			// In a manifest, a longer name is another package's.
			if !isManifest {
				s.parts(token, file)
			}
		}
	}
}

// wholeNames returns the packages that a token may name: itself, the start of its path, and its last name.
func wholeNames(token string, isImport bool) []string {
	if !isImport && !strings.Contains(token, "/") {
		return []string{token}
	}
	names := []string{token, path.Base(token)}
	for i := range len(token) {
		if token[i] == '/' || isImport && token[i] == '.' {
			names = append(names, token[:i])
		}
	}
	if strings.HasPrefix(token, "@types/") {
		return nil
	}
	return names
}

// parts looks for a name among the words of a token, as in `OpenAIClient` and `REDIS_URL`.
func (s *search) parts(token, file string) {
	var starts [32]int
	var letters [128]byte
	key, words := letters[:0], starts[:0]
	for i := range min(len(token), len(letters)) {
		b := token[i]
		if !vocab.IsLetter(b) && !vocab.IsDigit(b) {
			continue
		}
		startsHump := vocab.IsUpper(b) && (i > 0 && !vocab.IsUpper(token[i-1]) || i+1 < len(token) && vocab.IsLower(token[i+1]))
		if i == 0 || startsHump || !vocab.IsLetter(token[i-1]) && !vocab.IsDigit(token[i-1]) {
			words = append(words, len(key))
		}
		key = append(key, b|' ') // lower case, which leaves a digit as it is
	}
	words = append(words, len(key))
	for first := range words {
		for _, end := range words[first+1 : min(first+1+mostWords, len(words))] {
			if s.pending[string(key[words[first]:end])] != nil {
				s.hit(string(key[words[first]:end]), file, func(t trace) bool { return !t.isWhole })
			}
		}
	}
}

func (s *search) hit(key, file string, counts func(trace) bool) {
	traces := s.pending[key]
	if traces == nil {
		return
	}
	s.pending[key] = slices.DeleteFunc(traces, func(t trace) bool {
		s.used[t] = tree.Within(file, t.folder) && counts(t)
		return s.used[t]
	})
	if len(s.pending[key]) == 0 {
		delete(s.pending, key)
	}
}
