package prose

// These are the phrases of claims about dependencies and versions.
var (
	// PackageCues make a package of an ordinary word beside them.
	PackageCues = newCues("the library", "library|libraries|lib|package|packages|crate|crates|gem|gems|dependency|framework|plugin|formatter|linter|库|ライブラリ|라이브러리")
	// StackCues head a list of what a project is built on.
	StackCues = newCues("Tech stack",
		"stack|dependencies|dependency|deps|libraries|library|technolog*|tooling|toolchain|frameworks|built with|crates|gems|技术栈|依赖|技術スタック|依存|기술 스택|의존성|tecnolog*")
	// ServerCues stand beside the name of an MCP server.
	ServerCues = newCues("the MCP server", "mcp|mcps")
	// LeavingCues come before what a project has left behind, or only compares itself to.
	LeavingCues = newCues("We moved off",
		"migrat*|moved off|moved away|move away|switched from|switch from|switching from|successor|replac*|over|unlike|than|vs|versus|similar to|inspired by|"+
			"alternative*|compatible with|equivalent*|legacy|deprecated|迁移|移行|替代")
	// OtherVersionCues come before a version that is not said to be the one in use.
	OtherVersionCues = newCues("It was added in",
		"since|before|after|until|from|in|as of|older|newer|prior|migrat*|upgrad*|downgrad*|bump*|drop*|introduc*|added|fixed|deprecat*|legacy|vs|versus|unlike|"+
			"up to|below|above|breaking|when|tested|verified|matrix|previous*|升级|迁移")
	// ReleaseNoteCues follow it.
	ReleaseNoteCues = newCues("introduced generics",
		"introduc*|added|adds|removed|removes|dropped|drops|changed|changes|deprecat*|broke|breaks|breaking|renamed|fixed|fixes|migration|upgrade|feature*|syntax|style|compat*|bug|regression")
	// recordCues head a record of past releases.
	recordCues = newCues("Recent changes", "changelog|change log|history|recent changes|release notes|what's new|migration guide|migration notes|upgrade notes|decision log|変更履歴|更新日志")
	// CurrentCues make a version the project's own of today.
	CurrentCues = newCues("Current version", "current*|latest|当前*|最新|現在|현재")
	// VersionCues label a number as a version.
	VersionCues = newCues("Version", "version|release|版本|バージョン|버전|versión|versão")
)
