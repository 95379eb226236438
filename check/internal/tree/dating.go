package tree

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// LastChanged returns the latest time at which each of some files can have last changed; one that changed just now, or at an unknown time, is absent.
//
// A file in git is dated by history, since a checkout's file times say only when it was made. A shallow clone dates old files by its
// first commit. Any other file has its time on disk.
func (t *Tree) LastChanged(files []string) map[string]time.Time {
	times, wanted := map[string]time.Time{}, map[string]bool{}
	var folders []string
	for _, file := range files {
		if _, overlaid := t.repo.options.Overlay[file]; overlaid {
			continue
		}
		if t.Tracked(file) {
			if wanted[file] = true; len(folders) == 0 || !Within(file, folders[len(folders)-1]) {
				folders = append(folders, Parent(file))
			}
		} else if info, err := os.Stat(t.Abs(file)); err == nil {
			times[file] = info.ModTime()
		}
	}
	if len(wanted) == 0 {
		return times
	}
	err := t.eachChange(folders, func(file, id string, at time.Time) bool {
		if wanted[file] {
			if delete(wanted, file); t.holds(file, id) {
				times[file] = at
			}
		}
		return len(wanted) > 0
	})
	t.repo.noteGap("memory files could not be dated, so their age is unchecked", err)
	return times
}

// eachChange visits the changes below some folders on the mainline, newest first, until visit returns false or history ends.
func (t *Tree) eachChange(folders []string, visit func(file, id string, at time.Time) bool) error {
	var input strings.Builder
	input.WriteString("--\n")
	for _, folder := range folders {
		fmt.Fprintf(&input, ":(top,literal)%s\n", strings.SplitN(folder, "\n", 2)[0])
	}
	log, err := t.repo.mainlineLog(strings.NewReader(input.String()), "--root", "--ignore-missing", "--format=%ct", "--stdin", cmp.Or(t.commit, "HEAD"))
	if err != nil {
		return err
	}
	var at time.Time
	for wanted := true; wanted && !log.drained; {
		record := strings.TrimSpace(log.next())
		if _, now, isFile := parseRawChange(record); isFile {
			wanted = visit(log.next(), now.id, at)
		} else {
			seconds, _ := strconv.ParseInt(record, 10, 64)
			at = time.Unix(seconds, 0).UTC()
		}
	}
	return log.end()
}

// holds reports whether a file's content is the blob with an id, as it is or with the line ends that git stores.
func (t *Tree) holds(file, id string) bool {
	e := t.find(file)
	if !e.onDisk {
		return e.id == id
	}
	content, err := t.read(e)
	return err == nil && (isBlob(content, id) || isBlob(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), id))
}
