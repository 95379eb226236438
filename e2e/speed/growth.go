//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// measureGrowth prints a row for each made-up repository. A growth above 10 is faster than the input's.
func (b *bench) measureGrowth(names []string) error {
	titles := []string{"usual ms", "tenfold ms", "growth", "peak MB"}
	if len(b.binaries) > 1 {
		titles = append(titles, "other: usual ms", "tenfold ms", "growth", "peak MB")
	}
	b.printHeader(titles...)
	known := slices.Sorted(maps.Keys(shapes))
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		if shapes[name].write == nil {
			return fmt.Errorf("%q is none of %v", name, known)
		}
		row, err := b.growthOf(shapes[name])
		if err != nil {
			return err
		}
		b.printRow(fmt.Sprint(shapes[name].usual, " ", name), row)
	}
	return nil
}

func (b *bench) growthOf(s shape) (row []float64, err error) {
	dirs := []string{filepath.Join(b.scratch, "usual"), filepath.Join(b.scratch, "tenfold")}
	for i, size := range []int{s.usual, 10 * s.usual} {
		if err := s.makeUp(dirs[i], size); err != nil {
			return nil, err
		}
	}
	var commands []command
	for _, binary := range b.binaries {
		for _, dir := range dirs {
			commands = append(commands, command{dir: dir, args: []string{binary, "--base", "HEAD~"}})
		}
	}
	costs, err := b.measure(commands)
	for pair := range slices.Chunk(costs, len(dirs)) {
		usual, tenfold := pair[0], pair[1]
		row = append(row, usual.milliseconds, tenfold.milliseconds, tenfold.milliseconds/usual.milliseconds, tenfold.megabytes)
	}
	return row, err
}

// makeUp replaces a folder with a checkout of the shape.
func (s shape) makeUp(dir string, size int) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	// The input is streamed, because Linux counts this program's size toward its children's peak.
	input, feed := io.Pipe()
	go func() {
		h := history{bufio.NewWriter(feed)}
		h.commit()
		s.write(h, size)
		feed.CloseWithError(h.Flush())
	}()
	// Git reads a file in full for as long as it is no older than the index.
	cmd := exec.Command("sh", "-c", `git init -q -b main "$0" && cd "$0" && git fast-import --quiet && git checkout -qf main && sleep 1 && git update-index --refresh`, dir)
	cmd.Stdin = input
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("making %s: %w: %s", dir, err, out)
	}
	return nil
}

// history writes the input of git fast-import.
type history struct{ *bufio.Writer }

func (h history) commit() {
	fmt.Fprint(h, "commit refs/heads/main\ncommitter speed <speed@example.com> 0 +0000\ndata 0\n")
}

func (h history) write(name, content string) {
	fmt.Fprintf(h, "M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
}

func (h history) remove(name string) { fmt.Fprintln(h, "D", name) }
