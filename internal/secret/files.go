package secret

import (
	"path"
	"slices"
	"strings"
)

// IsFile reports whether a file may hold credentials, going by its path with forward slashes.
// The content of such a file is never quoted, copied or shown to a reviewer, whether or not git tracks it.
func IsFile(file string) bool {
	file = "/" + strings.ToLower(file)
	name := path.Base(file)
	switch {
	case IsStore(file), strings.Contains(file, "/.git/"):
		return true
	case slices.Contains(keyExtensions, path.Ext(name)): // example.com.key is no sample
		return true
	case isSample(name):
		return false
	}
	return matchesAny(name, sensitiveNames) || slices.ContainsFunc(sensitivePaths, func(end string) bool { return strings.HasSuffix(file, end) })
}

// IsStore reports whether a file is made for credentials, so that exposing it is a fault whatever it holds today.
// That is surer than IsFile: most .npmrc files hold no token, and many a .pem is a public certificate.
func IsStore(file string) bool {
	file = "/" + strings.ToLower(file)
	name := path.Base(file)
	if isSample(name) {
		return false
	}
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	isNamedForSecrets := (stem == "secrets" || stem == "credentials") && slices.Contains(dataExtensions, extension)
	return isNamedForSecrets || matchesAny(name, storeNames) || strings.HasSuffix(file, "/.git/config") || strings.HasSuffix(file, "/.aws/credentials")
}

var (
	dataExtensions = []string{".json", ".yaml", ".yml", ".toml", ".txt", ".ini", ".properties"}
	storeNames     = []string{"*.env", ".env.*", ".netrc", "_netrc", ".pgpass", ".pypirc", ".git-credentials", "id_rsa", "id_dsa", "id_ed25519", "id_ecdsa"}

	keyExtensions  = []string{".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx"}
	sensitiveNames = []string{
		".envrc", ".envrc.*", ".env-*", ".env_*", ".dev.vars", ".dev.vars.*", ".secrets", ".npmrc", ".yarnrc", ".htpasswd", ".dockercfg", ".s3cfg", ".my.cnf",
		"*.tfvars", "*.tfvars.json", "*.tfstate", "*.tfstate.backup", "kubeconfig", "*.kubeconfig", "*_rsa", "*_ed25519", "*_ecdsa",
		".credentials.json", "client_secret*.json", "service-account*.json", "service_account*.json", "serviceaccountkey.json",
		"secrets.*.json", "secrets.*.y*ml", "*.secret", "*.secrets", "key.properties", "keystore.properties",
	}
	sensitivePaths = []string{"/.docker/config.json", "/.kube/config", "/.gem/credentials", "/.cargo/credentials", "/.m2/settings.xml"}
)

// isSample reports whether a name says that its file shows the form of the settings, or is a page about them.
func isSample(name string) bool {
	return containsAny(name, "example", "sample", "template", ".dist", "default", "schema", ".md")
}

func matchesAny(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the patterns are well formed
		return matches
	})
}
