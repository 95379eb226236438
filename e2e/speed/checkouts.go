//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// compareOn prints a row for each checkout: git's own listing as a floor, and a check without history, with a base, and with all history.
func (b *bench) compareOn(checkouts []string) error {
	titles := []string{"floor ms"}
	for _, scan := range []string{"shallow", "base", "history"} {
		if titles = append(titles, scan+" ms"); len(b.binaries) > 1 {
			titles = append(titles, "× other")
		}
	}
	b.printHeader(append(titles, "peak MB")...)
	var rows [][]float64
	for _, dir := range checkouts {
		row, err := b.measureCheckout(dir)
		if err != nil {
			return err
		}
		rows = append(rows, row)
		b.printRow(filepath.Base(dir), row)
	}
	b.printRow("median", byColumn(rows, median))
	b.printRow("most", byColumn(rows, slices.Max))
	return nil
}

func (b *bench) measureCheckout(dir string) ([]float64, error) {
	oneCommit, err := b.cutAt(dir, "HEAD")
	twoCommits, err2 := b.cutAt(dir, "HEAD~")
	if err := cmp.Or(err, err2); err != nil {
		return nil, fmt.Errorf("%s needs two commits: %w", dir, err)
	}
	commands := []command{{dir: dir, args: []string{"git", "ls-files", "--cached", "--others", "--exclude-standard"}}}
	for _, scan := range []command{{env: oneCommit}, {env: twoCommits, args: []string{"--base", "HEAD~"}}, {}} {
		for _, binary := range b.binaries {
			commands = append(commands, command{dir, scan.env, append([]string{binary}, scan.args...)})
		}
	}
	costs, err := b.measure(commands)
	if err != nil {
		return nil, err
	}
	row, peak := []float64{costs[0].milliseconds}, 0.0
	for scan := range slices.Chunk(costs[1:], len(b.binaries)) {
		if row = append(row, scan[0].milliseconds); len(scan) > 1 {
			row = append(row, scan[0].milliseconds/scan[1].milliseconds)
		}
		peak = max(peak, scan[0].megabytes)
	}
	return append(row, peak), nil
}

// cutAt returns the environment in which git takes a commit for the first, which makes a full clone a shallow one.
func (b *bench) cutAt(dir, revision string) ([]string, error) {
	commit, err := exec.Command("git", "-C", dir, "rev-parse", "--verify", revision).Output()
	file := filepath.Join(b.scratch, revision)
	return []string{"GIT_SHALLOW_FILE=" + file}, cmp.Or(err, os.WriteFile(file, commit, 0o600))
}

func byColumn(rows [][]float64, summarise func([]float64) float64) []float64 {
	summary := make([]float64, len(rows[0]))
	for i := range summary {
		var column []float64
		for _, row := range rows {
			column = append(column, row[i])
		}
		summary[i] = summarise(column)
	}
	return summary
}
