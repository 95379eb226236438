package toolchain

import (
	"path"
	"strings"
)

// This file holds what a project runs beside its code.

func readPreCommit(l *list, root node) {
	l.add(Dependency, "pre-commit", "")
	for _, repo := range root.get("repos").items() {
		for _, hook := range repo.get("hooks").items() {
			// Most hooks are named for a chore, as "check-yaml" is. A tool's is named like its repository.
			role, id := Configured, hook.get("id").text()
			if strings.Contains(path.Base(repo.get("repo").text()), id) {
				role = Dependency
			}
			l.add(role, id, "")
		}
	}
}

func declareCompose(l *list, root node) {
	for _, service := range root.get("services").members() {
		image, _, _ := strings.Cut(service.get("image").text(), "@")
		name, tag, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
		if !strings.ContainsAny(name, "${}") {
			l.add(roleOfTool(name), name, tag)
		}
	}
}

func readServers(l *list, root node) {
	servers := root.get("mcpServers")
	if servers.value == nil {
		servers = root // as a plugin may write it
	}
	l.addTables(Server, servers)
}

func readPlugin(l *list, root node) {
	l.add(Own, "", root.get("version").text())
	l.addTables(Server, root.get("mcpServers"))
}
