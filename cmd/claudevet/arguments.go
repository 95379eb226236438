package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/claudevet/claudevet/check"
)

// selectPaths reads the arguments of a check: one folder, or any files and folders of one repository.
func selectPaths(options *check.Options, args []string) error {
	options.Dir = dirArgument(args)
	// What is missing may be a folder of the commit that --head names, so the check decides.
	if info, err := os.Stat(options.Dir); len(args) <= 1 && (err != nil || info.IsDir()) {
		return nil
	}
	for _, name := range args {
		if _, err := os.Lstat(name); err != nil {
			return fmt.Errorf("cannot check %s: %w", name, err)
		}
	}
	first, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	root := rootOf(first, here, options.User)
	if options.Dir, err = filepath.Rel(here, root); err != nil {
		options.Dir = root
	}
	options.Files = args
	return nil
}

// rootOf returns the top of the work tree that holds a file. Without one it is the current folder, or else the file's.
func rootOf(file, here string, user bool) string {
	for dir := file; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	if way, err := filepath.Rel(here, file); user || err == nil && filepath.IsLocal(way) {
		return here
	}
	return filepath.Dir(file)
}
