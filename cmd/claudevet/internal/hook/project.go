package hook

import (
	"os"
	"path/filepath"
	"strings"
)

// sessionFor returns the session in the work tree that an event is about, or nil. That is the project's, wherever the shell stands,
// unless it stands in a worktree that the session began in or has made.
func sessionFor(e event) (*session, error) {
	folder, project := os.Getenv("CLAUDE_PROJECT_DIR"), repositoryOf(os.Getenv("CLAUDE_PROJECT_DIR"))
	switch here := repositoryOf(e.Folder); {
	case folder == "":
		return openSession(e.Session, here)
	case project == "" && isWithin(here, realPath(folder)):
		// The project is a folder of repositories. Each is first seen when Claude stops in it.
		s, err := openSession(e.Session, here)
		if s != nil {
			s.beginsUnseen = true
		}
		return s, err
	}
	main, err := openSession(e.Session, project)
	if main == nil {
		return nil, err
	}
	linked, _ := openSession(e.Session, otherWorkTree(e.Folder, project)) // the project can be judged all the same
	if linked == nil {
		return main, nil
	}
	linked.isOwnWorktree = main.beganBefore(filepath.Join(linked.root, ".git"))
	if linked.isOwnWorktree || linked.hasSnapshot() || !main.hasSnapshot() {
		return linked, nil
	}
	return main, nil
}

// otherWorkTree returns the work tree of the project's repository that holds a folder, and "" if that is the project's own or there is none.
func otherWorkTree(folder, project string) string {
	for root := repositoryOf(folder); root != "" && root != project; root = repositoryAbove(root) {
		if commonGitDir(root) == commonGitDir(project) {
			return root
		}
	}
	return ""
}

// repositoryOf returns the top of the work tree that holds a folder, or "".
func repositoryOf(folder string) string {
	if folder == "" {
		return ""
	}
	dir := realPath(folder)
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return dir
	}
	return repositoryAbove(dir)
}

func repositoryAbove(dir string) string {
	if dir == filepath.Dir(dir) {
		return ""
	}
	return repositoryOf(filepath.Dir(dir))
}

// commonGitDir returns the folder that all work trees of a repository share.
func commonGitDir(root string) string {
	gitDir := follow(root, ".git", "gitdir:")
	if gitDir == "" {
		return filepath.Join(root, ".git")
	}
	if common := follow(gitDir, "commondir", ""); common != "" {
		return common
	}
	return gitDir
}

// mainWorkTree returns the work tree by which Claude Code names the memory that all of a repository's share.
func mainWorkTree(root string) string {
	if common := commonGitDir(root); filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	return root
}

// follow returns the folder that one of git's files points to, and "" if there is no such file.
func follow(dir, file, prefix string) string {
	name := filepath.Join(dir, file)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(name) // git will say why it cannot be read
	target := strings.TrimSpace(strings.TrimPrefix(string(content), prefix))
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return realPath(target)
}

func isWithin(name, dir string) bool {
	way, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(way)
}

// realPath makes a path absolute and resolves its links, as far as it exists.
func realPath(name string) string {
	name, _ = filepath.Abs(name) // it fails only without a current folder, and so does all that follows
	if resolved, err := filepath.EvalSymlinks(name); err == nil || filepath.Dir(name) == name {
		return resolved
	}
	return filepath.Join(realPath(filepath.Dir(name)), filepath.Base(name))
}
