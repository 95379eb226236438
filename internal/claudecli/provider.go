package claudecli

import (
	"os"
	"slices"
	"strings"
)

// Environment holds variables by their upper-case names. An empty one counts as unset, as a workflow's missing secret is.
type Environment map[string]string

// Environ returns the variables of this process.
func Environ() Environment {
	env := Environment{}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value != "" {
			env[strings.ToUpper(name)] = value
		}
	}
	return env
}

const switchPrefix = "CLAUDE_CODE_USE_"

// GoogleHosts lists the hosts besides Google's that a credential file may name. Claude Code takes it from no user's settings.
const GoogleHosts = "CLAUDE_CODE_GOOGLE_CREDENTIAL_HOSTS"

var (
	aws    = []string{"AWS_", "ANTHROPIC_BEDROCK_", "ANTHROPIC_AWS_", "ANTHROPIC_SMALL_FAST_MODEL_AWS_REGION"}
	google = []string{
		"GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_", "GOOGLE_EXTERNAL_ACCOUNT_", "GCLOUD_PROJECT", "GCE_METADATA_", "CLOUDSDK_CONFIG",
		"CLOUDSDK_CORE_PROJECT", "CLOUD_ML_REGION", "VERTEX_REGION_", "ANTHROPIC_VERTEX_", "ANTHROPIC_GOOGLE_CLOUD_", GoogleHosts,
	}
	// azure spells its names out, since a job's other AZURE_ variables are secrets for storage and deployment.
	azure = []string{
		"ANTHROPIC_FOUNDRY_", "AZURE_CLIENT_", "AZURE_TENANT_ID", "AZURE_FEDERATED_TOKEN_FILE", "AZURE_AUTHORITY_HOST", "AZURE_CONFIG_DIR",
		"AZURE_TOKEN_CREDENTIALS", "AZURE_ADDITIONALLY_ALLOWED_TENANTS", "IDENTITY_ENDPOINT", "IDENTITY_HEADER", "MSI_ENDPOINT", "MSI_SECRET",
	}
	// clouds holds, under the switch for each provider, the starts of the names that configure it.
	clouds = map[string][]string{
		switchPrefix + "BEDROCK": aws, switchPrefix + "MANTLE": aws, switchPrefix + "ANTHROPIC_AWS": aws,
		switchPrefix + "VERTEX": google, switchPrefix + "ANTHROPIC_GOOGLE_CLOUD": google,
		switchPrefix + "FOUNDRY": azure,
	}
	// featureSwitches choose no provider. Any other switch is taken to, so that one from a later release is not lost.
	featureSwitches = []string{"POWERSHELL_TOOL", "NATIVE_FILE_SEARCH", "COWORK_PLUGINS", "CCR_V2"}

	// connection has the starts of the names that say where a request goes and what is added to it, whoever provides the API.
	connection = []string{
		"ANTHROPIC_BASE_URL", "ANTHROPIC_UNIX_SOCKET", "ANTHROPIC_CUSTOM_", "ANTHROPIC_BETAS", "ANTHROPIC_DEFAULT_",
		"CLAUDE_CODE_EXTRA_", "CLAUDE_CODE_ATTRIBUTION_PROJECT", "CLAUDE_CODE_SPEND_", "CLAUDE_CODE_CUSTOM_OAUTH_URL",
		"CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY", "CLAUDE_CODE_CERT_STORE", "CLAUDE_CODE_HTTP_PROXY", "CLAUDE_CODE_HTTPS_PROXY",
		"CLAUDE_CODE_PROXY_RESOLVES_HOSTS", "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP", "CLAUDE_CODE_NO_MODEL_FALLBACK",
	}
	// tuning has the starts of the names that a gateway or a machine may need, and that send nothing elsewhere.
	tuning = []string{
		"CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS", "CLAUDE_CODE_ATTRIBUTION_HEADER", "DISABLE_PROMPT_CACHING", "DISABLE_INTERLEAVED_THINKING",
		"CLAUDE_CODE_MAX_OUTPUT_TOKENS", "CLAUDE_CODE_MAX_CONTEXT_TOKENS", "MAX_THINKING_TOKENS",
		"CLAUDE_CODE_MAX_RETRIES", "API_TIMEOUT_MS", "CLAUDE_CODE_GIT_BASH_PATH",
	}
	// login has the names that say who the user is to Anthropic or a gateway.
	login = []string{
		"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "CLAUDE_SECURESTORAGE_CONFIG_DIR",
		"ANTHROPIC_PROFILE", "ANTHROPIC_CONFIG_DIR", "ANTHROPIC_FEDERATION_RULE_ID", "ANTHROPIC_ORGANIZATION_ID", "ANTHROPIC_WORKSPACE_ID",
		"ANTHROPIC_SERVICE_ACCOUNT_ID", "ANTHROPIC_IDENTITY_TOKEN", "ANTHROPIC_IDENTITY_TOKEN_FILE",
	}
)

// IsSwitch reports whether a variable turns on a provider, as CLAUDE_CODE_USE_BEDROCK does.
func IsSwitch(name string) bool {
	rest, ok := strings.CutPrefix(name, switchPrefix)
	return ok && !slices.Contains(featureSwitches, rest)
}

// IsLogin reports whether a variable says who the user is to Anthropic or a gateway.
func IsLogin(name string) bool { return slices.Contains(login, name) }

// IsOn reads a switch as Claude Code does.
func (env Environment) IsOn(name string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(env[name])))
}

// HasProvider reports whether a switch is on.
func (env Environment) HasProvider() bool {
	for name := range env {
		if IsSwitch(name) && env.IsOn(name) {
			return true
		}
	}
	return false
}

// UsesAWS reports whether a provider is on that takes AWS credentials.
func (env Environment) UsesAWS() bool { return env.configuresCloud("AWS_") }

// Routes reports whether a variable chooses, configures or authenticates the provider. A cloud's count only while its switch is on.
func (env Environment) Routes(name string) bool {
	skipsAuth := strings.HasPrefix(name, "CLAUDE_CODE_SKIP_") && strings.HasSuffix(name, "_AUTH")
	return IsSwitch(name) || skipsAuth || hasPrefix(name, connection) || hasPrefix(name, tuning) || env.configuresCloud(name)
}

// Decides reports whether a variable bears on where a request goes, in whose name, or what is added to it.
func (env Environment) Decides(name string) bool {
	return IsLogin(name) || IsNetwork(name) || env.Routes(name) && !hasPrefix(name, tuning)
}

// Agrees reports whether a variable means the same in two environments.
func (env Environment) Agrees(other Environment, name string) bool {
	if IsSwitch(name) {
		return env.IsOn(name) == other.IsOn(name)
	}
	return env[name] == other[name]
}

func (env Environment) configuresCloud(name string) bool {
	for cloud, prefixes := range clouds {
		if env.IsOn(cloud) && hasPrefix(name, prefixes) {
			return true
		}
	}
	return false
}

// HasCloudCredential reports whether a variable authenticates a provider that is on.
func (env Environment) HasCloudCredential() bool {
	for name := range env {
		isFile := name == "GOOGLE_APPLICATION_CREDENTIALS" || strings.HasSuffix(name, "_TOKEN_FILE")
		if env.configuresCloud(name) && (isFile || IsSecret(name)) {
			return true
		}
	}
	return false
}

// IsSecret reports whether the value of one of these variables is a credential.
func IsSecret(name string) bool {
	return slices.ContainsFunc([]string{"_KEY", "_KEY_ID", "_TOKEN", "_TOKEN_BEDROCK", "_SECRET", "_PASSWORD", "_PASSPHRASE", "_HEADER"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) }) && !IsPath(name)
}

// IsPath reports whether one of these variables names a file or folder.
func IsPath(name string) bool {
	return slices.ContainsFunc([]string{"_FILE", "_DIR", "_PATH", "_CERTS", "_CLIENT_CERT", "_CLIENT_KEY", "_CA_BUNDLE", "_APPLICATION_CREDENTIALS", "SDK_CONFIG"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func hasPrefix(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
