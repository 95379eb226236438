//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

type command struct {
	dir       string
	env, args []string
}

// cost is a command's median time, git's included, and the peak memory of its largest process.
type cost struct{ milliseconds, megabytes float64 }

// measure lets the commands take turns, so that a busy moment slows them alike.
// Every other round goes backwards, since a command is quicker right after one that read the same files.
func (b *bench) measure(commands []command) ([]cost, error) {
	costs, times := make([]cost, len(commands)), make([][]float64, len(commands))
	for run := range b.runs {
		inTurn := slices.All(commands)
		if run%2 == 1 {
			inTurn = slices.Backward(commands)
		}
		for i, c := range inTurn {
			cmd := exec.Command(c.args[0], c.args[1:]...)
			cmd.Dir, cmd.Env, cmd.Stderr = c.dir, append(os.Environ(), c.env...), os.Stderr
			start := time.Now()
			const gateFailed = 1
			if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != gateFailed {
				return nil, fmt.Errorf("%s in %s: %w", cmd, c.dir, err)
			}
			took := time.Since(start)
			if !b.wall {
				took = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}
			times[i] = append(times[i], took.Seconds()*1000)
			costs[i] = cost{median(times[i]), max(costs[i].megabytes, megabytes(cmd.ProcessState))}
		}
	}
	return costs, nil
}

func megabytes(state *os.ProcessState) float64 {
	size := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		size *= 1024
	}
	return size / 1e6
}
