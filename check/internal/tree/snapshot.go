package tree

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/internal/atomicfile"
	"github.com/claudevet/claudevet/internal/secret"
)

// snapshotBudget bounds the bytes copied, at about half a second of git's time, in case build output is not ignored.
const snapshotBudget = 16 << 20

const snapshotFile = "snapshot.json"

// Snapshot is a work tree at one moment.
type Snapshot struct {
	// Head is the commit that was checked out, and "" on a branch without one.
	Head string `json:"head"`
	// Commit is Head if nothing differed from it, and else a child of it that only the snapshot's folder holds.
	Commit string `json:"commit"`
	// Withheld are the files that Commit holds as empty: those with secrets, binary ones, and those past the budget.
	Withheld []string `json:"withheld,omitempty"`
	// LastMove is the newest entry of HEAD's reflog.
	LastMove string `json:"last_move,omitempty"`
}

// WriteSnapshot notes the work tree in a folder. `git stash create` would write into the repository, and run its filters.
func (r *Repo) WriteSnapshot(dir string) error {
	if !r.HasGit {
		return fmt.Errorf("%s is not in a git repository, or git is not installed", r.Root)
	}
	var s Snapshot
	moves, err := r.lastMoves(1)
	if err != nil {
		return err
	}
	if len(moves) > 0 {
		s.LastMove = moves[0].record
	}
	now, err := r.WorkTree()
	if err != nil {
		return err
	}
	committed, err := r.newTree("", nil)
	if len(r.head) > 0 {
		s.Head, s.Commit = r.head[0], r.head[0]
		committed, err = r.At(s.Head)
	}
	if err != nil {
		return err
	}
	if paths := Modified(committed, now); len(paths) > 0 || s.Head == "" {
		var copies map[string][]byte
		copies, s.Withheld = now.copyFiles(paths)
		if s.Commit, err = r.commitApart(dir, now.importStream(s.Head, paths, copies)); err != nil {
			return err
		}
	}
	text, _ := json.Marshal(s) // strings always encode
	return atomicfile.Write(filepath.Join(dir, snapshotFile), text, 0o600)
}

// copyFiles reads the regular files among some paths, and names those that a snapshot may not or cannot keep.
func (t *Tree) copyFiles(paths []string) (copies map[string][]byte, withheld []string) {
	copies, room := map[string][]byte{}, int64(snapshotBudget)
	for _, file := range t.byWorth(paths) {
		if file.size <= room && !secret.IsFile(file.path) {
			room -= file.size
			if content, err := t.read(file.entry); err == nil && isHarmlessText(file.path, content) {
				copies[file.path] = content
				continue
			}
		}
		withheld = append(withheld, file.path)
	}
	return copies, withheld
}

func isHarmlessText(p string, content []byte) bool {
	text := string(content)
	return !strings.Contains(text, "\x00") && secret.MaskFile(p, text) == text
}

type sizedEntry struct {
	*entry
	size int64
}

// byWorth returns the regular files among some paths, with what may be build output last, and small ones before large.
func (t *Tree) byWorth(paths []string) []sizedEntry {
	var likelyRead, others []sizedEntry
	for _, p := range paths {
		e := t.find(p)
		info, err := os.Lstat(t.Abs(p))
		switch {
		case e == nil || err != nil || !info.Mode().IsRegular():
		case e.id != "" || t.repo.options.Layout.LikelyRead != nil && t.repo.options.Layout.LikelyRead(p):
			likelyRead = append(likelyRead, sizedEntry{e, info.Size()})
		default:
			others = append(others, sizedEntry{e, info.Size()})
		}
	}
	bySize := func(a, b sizedEntry) int { return cmp.Compare(a.size, b.size) }
	slices.SortStableFunc(likelyRead, bySize)
	slices.SortStableFunc(others, bySize)
	return append(likelyRead, others...)
}

// commitApart imports a commit into a new repository that borrows this one's objects.
func (r *Repo) commitApart(dir, stream string) (string, error) {

	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	apart := &Repo{Root: dir, ctx: r.ctx, env: append(gitEnvironment(), "GIT_DIR="+dir, "GIT_OBJECT_DIRECTORY="+filepath.Join(dir, "objects"))}
	if _, err := apart.git("init", "--quiet", "--bare", "--template=", "--object-format="+r.objectFormat); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, "objects", "info", "alternates"), []byte(r.objectDir+"\n"), 0o600); err != nil {
		return "", err
	}
	// Unpacking would touch the dates of borrowed objects.
	out, err := apart.gitWithInput(stream, "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", "--force")
	return strings.TrimSpace(out), err
}

// importStream describes a commit to `git fast-import`, and asks for its id.
func (t *Tree) importStream(parent string, paths []string, copies map[string][]byte) string {
	var stream, writes strings.Builder
	fmt.Fprintf(&stream, "commit refs/heads/snapshot\nmark :1\ncommitter claudevet <> %d +0000\ndata 0\n", time.Now().Unix())
	if parent != "" {
		fmt.Fprintln(&stream, "from", parent)
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, p := range paths {
		name := `"` + quote.Replace(p) + `"`
		switch e := t.find(p); {
		case e == nil || e.kind == Special:
			fmt.Fprintln(&stream, "D", name)
		case e.kind == Submodule:
			// Nothing reads a submodule's commit, so any id serves a nested repository that is not tracked.
			anyID := strings.Repeat("1", map[string]int{"sha1": 40, "sha256": 64}[t.repo.objectFormat])
			fmt.Fprintln(&writes, "M 160000", cmp.Or(e.id, anyID), name)
		default:
			mode, content := t.asBlob(e, copies[p])
			fmt.Fprintf(&writes, "M %s inline %s\ndata %d\n%s\n", mode, name, len(content), content)
		}
	}
	return stream.String() + writes.String() + "\nget-mark :1\n"
}

// asBlob returns git's mode for an entry, and what git stores of it: a link's target, or the copy of a file.
func (t *Tree) asBlob(e *entry, copied []byte) (mode string, content []byte) {
	if target, err := os.Readlink(t.Abs(e.path)); err == nil {
		return "120000", []byte(filepath.ToSlash(target))
	}
	if info, err := os.Lstat(t.Abs(e.path)); err == nil && info.Mode()&0o100 != 0 {
		return "100755", copied
	}
	return "100644", copied
}

// ReadSnapshot returns what WriteSnapshot noted in a folder.
func ReadSnapshot(dir string) (s Snapshot, err error) {
	text, err := os.ReadFile(filepath.Join(dir, snapshotFile))
	if err = cmp.Or(err, json.Unmarshal(text, &s)); err != nil {
		return s, fmt.Errorf("cannot read the snapshot in %s: %w", dir, err)
	}
	return s, nil
}

// OpenSnapshot makes the commit of a snapshot readable. Call it before any tree is listed.
func (r *Repo) OpenSnapshot(dir string) (s Snapshot, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return s, err
	}
	if s, err = ReadSnapshot(dir); err != nil {
		return s, err
	}
	if s.Commit != s.Head {
		r.env = append(r.env, "GIT_OBJECT_DIRECTORY="+filepath.Join(dir, "objects"))
	}
	if s.Commit, err = r.Commit(s.Commit); err != nil {
		return s, fmt.Errorf("the snapshot in %s: %w", dir, err)
	}
	return s, r.readWithheldFromDisk(s)
}

// readWithheldFromDisk gives a snapshot today's content for the files that it did not copy, so that they differ in nothing.
func (r *Repo) readWithheldFromDisk(s Snapshot) error {
	if len(s.Withheld) == 0 {
		return nil
	}
	t, err := r.At(s.Commit)
	if err != nil {
		return err
	}
	for _, p := range s.Withheld {
		if e := t.find(p); e != nil && diskKind(t.Abs(p)) == File {
			e.onDisk = true
		}
	}
	r.listed = map[string][]entry{s.Commit: t.entries}
	return nil
}
