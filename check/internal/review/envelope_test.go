package review

import (
	"errors"
	"strings"
	"testing"
)

func TestAManagedPolicyThatRefusesTheFlagsIsNamed(t *testing.T) {
	for complaint, want := range map[string]string{
		"You cannot use --strict-mcp-config when an enterprise MCP config is present\n":        "your organisation's managed-mcp.json does not let",
		"--agents is disabled by your organization's managed settings (disableSideloadFlags).": "your organisation's setting `disableSideloadFlags` does not let",
	} {
		if got := readEnvelope(nil, []byte(complaint), errors.New("exit status 1")); !got.hopeless || !strings.HasPrefix(got.failure, want) {
			t.Errorf("%q gives %+v, want a hopeless %q", complaint, got, want)
		}
	}
}
