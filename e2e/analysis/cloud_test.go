//go:build e2e

package analysis_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/claudevet/claudevet/e2e/internal/claudemock"
)

// builtVariable hands the program to a test binary that is started again, and tells it that it is.
const builtVariable = "CLAUDEVET_E2E_BUILT"

// inLoopbackOnly runs the test again in a network namespace that has nothing but loopback, and reports whether this is that run.
// A cloud's SDK looks for a metadata service, and must not find this machine's.
func inLoopbackOnly(t *testing.T) bool {
	t.Helper()
	claudemock.Program(t)
	if os.Getenv(builtVariable) != "" {
		interfaces, err := net.Interfaces()
		for _, i := range interfaces {
			if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
				err = fmt.Errorf("%s is up", i.Name)
			}
		}
		if err != nil {
			t.Fatalf("this is no namespace with loopback alone: %v", err)
		}
		return true
	}
	unshare := []string{"--net"}
	if os.Geteuid() != 0 {
		unshare = append(unshare, "--map-root-user")
	}
	if out, err := exec.Command("unshare", append(unshare, "true")...).CombinedOutput(); err != nil {
		t.Skipf("this machine makes no network namespace (%v): %s", err, out)
	}
	cmd := exec.CommandContext(t.Context(), "unshare", append(unshare, "sh", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"`, "sh",
		os.Args[0], "-test.run", "^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), builtVariable+"="+claudevet)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

// cloud stands in for any provider. It notes how each request for a message came, and has a mock of the Messages API answer it.
type cloud struct {
	URL string
	api *claudemock.Server

	mu sync.Mutex
	// calls have the path and the credentials.
	calls []string
}

func newCloud(t *testing.T) *cloud {
	c := &cloud{api: claudemock.NewServer(t, clean)}
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	c.URL = server.URL
	return c
}

func (c *cloud) seen() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Join(c.calls, "\n")
}

func (c *cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isBedrock := strings.HasSuffix(r.URL.Path, "/invoke-with-response-stream")
	if !isBedrock && !strings.HasSuffix(r.URL.Path, ":streamRawPredict") && !strings.HasSuffix(r.URL.Path, "/v1/messages") {
		http.NotFound(w, r)
		return
	}
	c.mu.Lock()
	c.calls = append(c.calls, fmt.Sprintln(r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"), r.Header.Get("Api-Key")))
	c.mu.Unlock()
	answer, err := http.Post(c.api.URL+"/v1/messages", "application/json", r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer answer.Body.Close()
	if !isBedrock {
		w.Header().Set("Content-Type", answer.Header.Get("Content-Type"))
		_, _ = io.Copy(w, answer.Body)
		return
	}
	w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	for lines := bufio.NewScanner(answer.Body); lines.Scan(); {
		if event, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok {
			_, _ = w.Write(bedrockChunk(event))
		}
	}
}

// bedrockChunk wraps an event in a frame of AWS's event stream.
func bedrockChunk(event []byte) []byte {
	const stringType, framing = 7, 16
	payload, _ := json.Marshal(map[string][]byte{"bytes": event})
	var headers []byte
	for name, value := range map[string]string{":message-type": "event", ":event-type": "chunk", ":content-type": "application/json"} {
		headers = append(append(append(headers, byte(len(name))), name...), stringType)
		headers = append(binary.BigEndian.AppendUint16(headers, uint16(len(value))), value...)
	}
	frame := binary.BigEndian.AppendUint32(nil, uint32(framing+len(headers)+len(payload)))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(headers)))
	frame = append(append(binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame)), headers...), payload...)
	return binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
}
