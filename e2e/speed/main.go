//go:build unix

// Command speed measures whole runs of one or two builds of claudevet side by side: on the checkouts that it is given,
// or else on made-up repositories at one and ten times a usual size.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
)

// bench is what the flags ask for.
type bench struct {
	// binaries are the build to measure and, perhaps, the one to compare it with.
	binaries []string
	runs     int
	wall     bool
	scratch  string
	table    *tabwriter.Writer
}

func main() {
	var b bench
	binary := flag.String("bin", "claudevet", "the program to measure")
	against := flag.String("against", "", "another build to compare it with")
	only := flag.String("only", "", "the made-up repositories to use, separated by commas (default all)")
	flag.IntVar(&b.runs, "runs", 8, "how often to run each command")
	flag.BoolVar(&b.wall, "wall", false, "measure elapsed time instead of processor time; it needs an idle machine")
	flag.Parse()
	if b.binaries = []string{*binary}; *against != "" {
		b.binaries = append(b.binaries, *against)
	}
	if err := b.run(flag.Args(), strings.FieldsFunc(*only, func(r rune) bool { return r == ',' })); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(checkouts, only []string) (err error) {
	if b.runs < 1 {
		return fmt.Errorf("-runs must be at least 1, not %d", b.runs)
	}
	if b.scratch, err = os.MkdirTemp("", "claudevet-speed"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.table = tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	if len(checkouts) > 0 {
		err = b.compareOn(checkouts)
	} else {
		err = b.measureGrowth(only)
	}
	if err != nil {
		return err
	}
	return b.table.Flush()
}

func (b *bench) printHeader(titles ...string) {
	fmt.Fprint(b.table, "\t", strings.Join(titles, "\t"), "\t\n")
}

func (b *bench) printRow(name string, row []float64) {
	fmt.Fprint(b.table, name, "\t")
	for _, value := range row {
		if value < 10 {
			fmt.Fprintf(b.table, "%.2f\t", value)
		} else {
			fmt.Fprintf(b.table, "%.0f\t", value)
		}
	}
	fmt.Fprintln(b.table)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
