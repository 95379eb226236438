package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"strings"

	"github.com/claudevet/claudevet/check"
)

//go:embed view/page.html view/*.css view/*.js
var viewFiles embed.FS

// HTML writes the health view: one page that needs no server and no network.
//
// The result enters the page as JSON, and its scripts put it into text nodes. A content security policy lets nothing
// else run or load.
func HTML(w io.Writer, r *check.Result) error {
	// A page is kept, and its commands may run after a commit.
	scope := pinned(r, scopeOf(r))
	return writePage(w, newDeck(r, func(words ...string) string { return commandFor(scope, words...) }).view())
}

func writePage(w io.Writer, view *viewData) error {
	// Marshal escapes "<", so no string can close the element that holds it.
	data, err := json.Marshal(view)
	if err != nil {
		return err
	}
	style, script := joinViewFiles("view/*.css"), joinViewFiles("view/*.js")+"start();\n"
	policy := fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src %s; script-src %s", sourceHash(style), sourceHash(script))
	_, err = strings.NewReplacer(
		"{{policy}}", policy, "{{title}}", html.EscapeString(view.Name), "{{style}}", style, "{{data}}", string(data), "{{script}}", script,
	).WriteString(w, joinViewFiles("view/page.html"))
	return err
}

func joinViewFiles(pattern string) string {
	var joined strings.Builder
	names, _ := fs.Glob(viewFiles, pattern) // the patterns are constant
	for _, name := range names {
		content, _ := viewFiles.ReadFile(name) // it is embedded
		joined.Write(content)
	}
	// A browser drops carriage returns before it hashes, and a checkout on Windows may have added some.
	return strings.ReplaceAll(joined.String(), "\r", "")
}

func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
