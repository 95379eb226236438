package tree

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/internal/atomicfile"
)

// snapshotBudget bounds the bytes copied, at about half a second of git's time, in case build output is not ignored.
// Past it, files other than Markdown are noted as empty.
const snapshotBudget = 16 << 20

const snapshotFile = "snapshot.json"

// Snapshot is a work tree at one moment.
type Snapshot struct {
	// Head is the commit that was checked out, and "" on a branch without one.
	Head string `json:"head"`
	// Commit is Head if nothing differed from it, and else a child of it that only the snapshot's folder holds.
	Commit string    `json:"commit"`
	Time   time.Time `json:"time"`
}

// WriteSnapshot notes the work tree in a folder. `git stash create` would write into the repository, and run its filters.
func (r *Repo) WriteSnapshot(dir string) error {
	if !r.HasGit {
		return fmt.Errorf("%s is not in a git repository, or git is not installed", r.Root)
	}
	s := Snapshot{Time: time.Now()}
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
		if s.Commit, err = r.commitApart(dir, s.Head, now, paths); err != nil {
			return err
		}
	}
	text, _ := json.Marshal(s) // strings and the present time always encode
	return atomicfile.Write(filepath.Join(dir, snapshotFile), text, 0o600)
}

// commitApart commits some paths of a work tree to a new repository that borrows this one's objects.
func (r *Repo) commitApart(dir, parent string, now *Tree, paths []string) (string, error) {
	format, objects := r.objectFormat, r.objectDir
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	apart := &Repo{Root: dir, ctx: r.ctx, env: append(gitEnvironment(), "GIT_DIR="+dir, "GIT_OBJECT_DIRECTORY="+filepath.Join(dir, "objects"))}
	if _, err := apart.git("init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, "objects", "info", "alternates"), []byte(objects+"\n"), 0o600); err != nil {
		return "", err
	}
	// Unpacking would touch the dates of borrowed objects, and the user's hooks have no business here.
	out, err := apart.gitWithInput(now.importStream(parent, paths, format),
		"-c", "fastimport.unpackLimit=0", "-c", "core.hooksPath="+os.DevNull, "fast-import", "--quiet", "--force")
	return strings.TrimSpace(out), err
}

// importStream describes a commit to `git fast-import`, and asks for its id.
func (t *Tree) importStream(parent string, paths []string, objectFormat string) string {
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
			anyID := strings.Repeat("1", map[string]int{"sha1": 40, "sha256": 64}[objectFormat])
			fmt.Fprintln(&writes, "M 160000", cmp.Or(e.id, anyID), name)
		default:
			mode, content := t.asBlob(e, writes.Len() < snapshotBudget || path.Ext(p) == ".md")
			fmt.Fprintf(&writes, "M %s inline %s\ndata %d\n%s\n", mode, name, len(content), content)
		}
	}
	return stream.String() + writes.String() + "\nget-mark :1\n"
}

// asBlob returns git's mode for an entry, and its content if that is wanted and can be read.
func (t *Tree) asBlob(e *entry, wanted bool) (mode string, content []byte) {
	if target, err := os.Readlink(t.Abs(e.path)); err == nil {
		return "120000", []byte(filepath.ToSlash(target))
	}
	if wanted {
		content, _ = t.read(e) // a check cannot read it either
	}
	if info, err := os.Lstat(t.Abs(e.path)); err == nil && info.Mode()&0o100 != 0 {
		return "100755", content
	}
	return "100644", content
}

// OpenSnapshot makes the commit of a snapshot readable. Call it before any tree is listed.
func (r *Repo) OpenSnapshot(dir string) (s Snapshot, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return s, err
	}
	text, err := os.ReadFile(filepath.Join(dir, snapshotFile))
	if err = cmp.Or(err, json.Unmarshal(text, &s)); err != nil {
		return s, fmt.Errorf("cannot read the snapshot in %s: %w", dir, err)
	}
	if start := r.startOnOtherBranch(s); start != "" {
		return Snapshot{Head: start, Commit: start, Time: s.Time}, nil
	}
	if s.Commit != s.Head {
		r.env = append(r.env, "GIT_OBJECT_DIRECTORY="+filepath.Join(dir, "objects"))
	}
	if s.Commit, err = r.Commit(s.Commit); err != nil {
		return s, fmt.Errorf("the snapshot in %s: %w", dir, err)
	}
	return s, nil
}

// startOnOtherBranch returns "" while HEAD descends from the snapshot. After a switch or a rebase it returns HEAD's last commit
// from before the snapshot, since the difference between two branches is nobody's change.
func (r *Repo) startOnOtherBranch(s Snapshot) string {
	if s.Head == "" || len(r.head) == 0 || slices.Contains(r.head, s.Head) {
		return ""
	}
	if _, err := r.git("merge-base", "--is-ancestor", "--end-of-options", s.Head, r.head[0]); exitCode(err) != 1 {
		return ""
	}
	// Without such a commit the snapshot serves after all.
	out, _ := r.git("rev-list", "--max-count=1", "--first-parent", fmt.Sprint("--min-age=", s.Time.Unix()-1), r.head[0], "--")
	return strings.TrimSpace(out)
}
