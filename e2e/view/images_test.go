//go:build e2e

package view

import (
	"bytes"
	"flag"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
	"github.com/claudevet/claudevet/report"
)

var update = flag.Bool("update", false, "rewrite the pictures in docs/images")

// TestImages checks the fixture, and photographs its comment and its view.
func TestImages(t *testing.T) {
	repo := lanternWithHistory(t)
	r, err := check.Run(t.Context(), check.Options{Dir: repo.Dir, Base: "HEAD~1"})
	must(t, err)
	r.Trend, err = check.Trend(t.Context(), check.Options{Dir: repo.Dir}, check.DefaultTrendPoints)
	must(t, err)
	r.Repository, r.Rerun = "lantern", check.Options{Base: "main"}
	text := written(t, func(w io.Writer, r *check.Result) error {
		return report.Comment(w, r, report.MarkdownOptions{LinkPrefix: "/", DetailsURL: "/"})
	}, r)
	var comment bytes.Buffer
	must(t, goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert(text, &comment))

	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "comment.html"), comment.Bytes(), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, "view.html"), written(t, report.HTML, r), 0o644))
	run(t, nil, "node", "photograph.js", dir, installed(t, "github-markdown-css/github-markdown-light.css"))
	for _, name := range []string{"comment.png", "view.png"} {
		picture, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		if size, err := png.DecodeConfig(bytes.NewReader(picture)); err != nil || size.Height < size.Width/3 || size.Height > size.Width {
			t.Errorf("%s is %d by %d pixels, which does not suit a README (%v)", name, size.Width, size.Height, err)
		}
		if *update {
			run(t, nil, "pngquant", "--force", "--strip", "--nofs", "--speed=1", "--output", "../../docs/images/"+name, filepath.Join(dir, name))
		}
	}
}

// lanternWithHistory leads up to the fixture's base with commits of fixed dates, so that each run draws the same trend.
func lanternWithHistory(t *testing.T) *testrepo.Repo {
	repo := fixture(t, "lantern")
	repo.UseHome()
	base, head := repo.Git("rev-parse", "base^{tree}"), repo.Git("rev-parse", "HEAD^{tree}")
	var parent []string
	for month, lost := range []string{"", "", "api/src/clock.ts", "api/src/clock.ts", "", "docs/testing.md", "", "", ""} {
		repo.Git("read-tree", base)
		if lost != "" {
			repo.Git("rm", "--cached", "--force", "--quiet", lost)
		}
		parent = commitAt(t, repo, repo.Git("write-tree"), parent, month)
	}
	repo.Git("reset", "--hard", "--quiet", commitAt(t, repo, head, parent, 9)[0])
	return repo
}

func commitAt(t *testing.T, repo *testrepo.Repo, tree string, parents []string, month int) []string {
	stamp := fmt.Sprintf("test <test@example.com> %d +0000", time.Date(2026, time.Month(1+month), 12, 9, 0, 0, 0, time.UTC).Unix())
	text := "tree " + tree + "\n"
	for _, parent := range parents {
		text += "parent " + parent + "\n"
	}
	file := filepath.Join(t.TempDir(), "commit")
	must(t, os.WriteFile(file, []byte(text+"author "+stamp+"\ncommitter "+stamp+"\n\nchange\n"), 0o644))
	return []string{repo.Git("hash-object", "-w", "-t", "commit", file)}
}
