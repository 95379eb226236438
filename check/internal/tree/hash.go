package tree

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// objectID returns the id that git gives an object, by the hash that another id was made with.
func objectID(objectType string, content []byte, other string) string {
	hash := sha1.New()
	if len(other) == 2*sha256.Size {
		hash = sha256.New()
	}
	_, _ = fmt.Fprintf(hash, "%s %d\x00", objectType, len(content)) // a hash takes all that is written
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}

// isBlob reports whether content is that of the object with an id.
func isBlob(content []byte, id string) bool { return objectID("blob", content, id) == id }

// lastCommit lists a work tree's HEAD. Mostly that is just its tracked files, which hashing shows far sooner than git can list them.
func (t *Tree) lastCommit() (*Tree, error) {
	r := t.repo
	tracked := slices.DeleteFunc(slices.Clone(t.entries), func(e entry) bool { return e.id == "" })
	if folderID(tracked, 0, r.headTree) != r.headTree {
		return r.At(r.head[0])
	}
	for i := range tracked {
		tracked[i].onDisk, tracked[i].edited = false, false
	}
	return &Tree{listing: &listing{repo: r, commit: r.head[0], entries: tracked}}, nil
}

// folderID returns the id of the folder that holds some sorted entries, whose paths have it as their first bytes.
func folderID(entries []entry, prefix int, other string) string {
	var content []byte
	for name, below := range children(entries, prefix) {
		mode, id := below[0].gitMode(), below[0].id
		if end := prefix + len(name); len(below[0].path) > end {
			mode, id = "40000", folderID(below, end+1, other)
		}
		content = append(content, mode+" "+name+"\x00"...)
		content, _ = hex.AppendDecode(content, []byte(id)) // a wrong id only makes the hashes differ
	}
	return objectID("tree", content, other)
}

func (e *entry) gitMode() string {
	switch {
	case e.kind == Symlink:
		return "120000"
	case e.kind == Submodule:
		return "160000"
	case e.executable:
		return executableMode
	}
	return "100644"
}
