package hook

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
)

// memory is the auto memory of a project at one moment. Git does not hold it, so the hook keeps its own copy to compare with.
type memory struct {
	Dir string `json:"dir"`
	// Files holds each file's text by its path, with credentials masked.
	Files map[string]string `json:"files"`
}

func (s *session) readMemory(ctx context.Context) (*memory, error) {
	dir, err := check.AutoMemoryDir(mainWorkTree(s.root))
	if err != nil {
		return nil, err
	}
	m := &memory{Dir: dir, Files: map[string]string{}}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return m, nil
	}
	stored, err := check.StoredMemories(ctx, check.Options{MemoryDir: dir})
	for _, folder := range stored {
		for _, file := range folder.Files {
			m.Files[folder.Dir+"/"+file.Name] = file.Content
		}
	}
	return m, err
}

// checkMemory returns the faults that were written into memory since the hook last looked, or nil.
func (s *session) checkMemory(ctx context.Context) (*check.Result, error) {
	var before memory
	hasLooked := readNote(s.memoryFile, &before)
	now, err := s.readMemory(ctx)
	if err != nil || hasLooked && maps.Equal(before.Files, now.Files) {
		return nil, err
	}
	var result *check.Result
	if hasLooked && before.Dir == now.Dir && len(now.Files) > 0 {
		if result, err = s.compareMemory(ctx, &before, now); err != nil {
			return nil, err
		}
	}
	return result, writeNote(s.memoryFile, now)
}

func (s *session) compareMemory(ctx context.Context, before, now *memory) (*check.Result, error) {
	options := check.Options{Dir: s.root, MemoryDir: now.Dir}
	result, err := check.Run(ctx, options)
	if err != nil {
		return nil, err
	}
	options.Overlay = map[string][]byte{}
	for file := range now.Files {
		options.Overlay[file] = nil
	}
	for file, text := range before.Files {
		options.Overlay[file] = []byte(text)
	}
	earlier, err := check.Run(ctx, options)
	if err != nil {
		return nil, err
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool {
		isSame := func(old finding.Finding) bool { return old.Fingerprint == f.Fingerprint }
		// The copy hides its credentials, so an old one is known by its line.
		isOldSecret := f.Kind == finding.Security && f.Excerpt != "" && strings.Contains(before.Files[f.File], f.Excerpt)
		return !isWithin(filepath.FromSlash(f.File), realPath(now.Dir)) || isOldSecret || slices.ContainsFunc(earlier.Findings, isSame)
	})
	for i := range result.Findings {
		result.Findings[i].Status = finding.New
	}
	return result, nil
}
