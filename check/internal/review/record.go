package review

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"
)

// Record packs a run into one word, so that a pull request's comment can keep it for the next run.
func (r *Run) Record() string {
	var packed bytes.Buffer
	// None of this can fail: the level is valid, a run encodes, and a buffer takes everything.
	w, _ := flate.NewWriter(&packed, flate.BestCompression)
	_ = json.NewEncoder(w).Encode(Run{Version: r.Version, Model: r.Model, Reviews: r.Reviews})
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// FromRecord returns nil for a record that is empty or damaged, which only costs a request.
func FromRecord(record string) *Run {
	const largest = 8 << 20
	data, err := io.ReadAll(io.LimitReader(flate.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(record))), largest))
	if err != nil {
		return nil
	}
	run, _ := decodeRun(data) // nil with the error
	return run
}
