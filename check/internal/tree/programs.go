package tree

import (
	"os"
	"strings"
)

// A copied or unpacked folder brings its .git/config along, and many settings there name a program. None of them may run.

// noPrograms are git's arguments that switch off the programs with fixed names. Those for diffs and signatures are flags of `git log`.
var noPrograms = []string{"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}

// allowedProtocols keeps a partial clone from fetching what it lacks, by which it would start its ssh command, its upload-pack or a
// remote helper. Unlike `protocol.allow`, the variable cannot be overruled by a repository's own settings.
func (r *Repo) allowedProtocols() string {
	if r.online {
		return "GIT_ALLOW_PROTOCOL=http:https"
	}
	return "GIT_ALLOW_PROTOCOL=none"
}

// emptyVariable is set to nothing in every git call, for --config-env to read.
const emptyVariable = "CLAUDEVET_EMPTY"

// noFilters returns git's arguments that blank each filter. Git runs them to compare a file on disk, and has no switch for them all.
func (r *Repo) noFilters() ([]string, error) {
	out, err := r.git("config", "--null", "--name-only", "--get-regexp", `^filter\.`)
	if hasNone := exitCode(err) == 1; err != nil && !hasNone && !isNoRepository(err) {
		return nil, err
	}
	var args []string
	for key := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		if strings.Contains(key, "=") {
			// -c would end the key at that sign. This form needs git 2.31, so it is not the only one.
			args = append(args, "--config-env="+key+"="+emptyVariable)
		} else {
			args = append(args, "-c", key+"=")
		}
	}
	return args, nil
}
