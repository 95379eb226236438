package prose

// These are the phrases by which a sentence holds back from saying that something exists.
var (
	// goneCues tell of something that is not there.
	goneCues = cues("removed|deleted|dropped|replaced|renamed|formerly|former|previously|no longer|used to|was|were|had|gone|retired|obsolete|" +
		"doesn't exist|don't exist|not exist*|nonexistent|non existent|there is no|there's no|there are no|has no|have no|missing|" +
		"extracted from|split from|moved from|migrated from|ported from|merged into|before and after|supersedes|replaces|old|not yet|" +
		"删除|已删|移除|废弃|迁入|不存在|不再|原来|旧|削除|廃止|存在しない|삭제|제거|폐기|없음|entfernt|supprimé*|eliminad*|removid*|удал*")
	// banCues come before something that is not to be used.
	banCues = cues("never|not|don't|no|avoid*|instead of|rather than|without|nor|forbidden|prohibited|wrong|incorrect|bad|mistakes|anti pattern*|❌|🚫|" +
		"不要|禁止|避免|不得|しない|금지|nicht|nunca|não|jamais|не")
	// editCues make a ban one on changing a file, or a denial one of what it holds. Either presumes that it exists.
	editCues = cues("edit*|modify*|touch*|chang*|hand|manually|delete|remove|bypass*|skip*|forget|covered|listed|documented|described")
	// exampleCues make an example of what follows.
	exampleCues = cues("eg|example*|for instance|such as|like|say|suppose|sample|typical*|usually|often|commonly|" +
		"might|could|maybe|perhaps|likely|例如|示例|比如|例|예|예시|beispiel*|exemple*|ejemplo*|exemplo*|например")
	// namingCues tell how things are named.
	namingCues = cues("naming|named|convention*|in the format|of the form|kebab case|snake case|camelcase|pascalcase|命名|네이밍|케밥|파스칼")
	// makeCues come before something that is yet to be made.
	makeCues = cues("create*|creating|write*|writing|written|wrote|generat*|output*|save*|saving|produce*|emit*|scaffold*|" +
		"store|stored|stores|export to|log to|logged|record*|append*|persist*|cached|download*|install*|copy to|copied|move to|extract to|rename|" +
		"will|planned|future|todo|proposed|suggest*|创建|生成|新建|输出|保存|写入|新增|作成|出力|생성|작성|저장|erstell*|créer|crear|criar|созда*")
	// addCues do so only directly before it: "add routes in x" presumes x.
	addCues = cues("new|add|adding|make")
	// maybeCues leave open whether something exists.
	maybeCues = cues("if|unless|whether|when present|when available|optional*|any|may|or similar|or equivalent|look for|check for|search for|" +
		"如果|若|可选|あれば|場合|있으면|있는 경우|falls|si|если")
	// outsideCues put something in another repository, on another branch or on a user's machine.
	outsideCues = cues("upstream|that repo|that repository|those repos|those repositories|their repo|their repository|other repo*|another repo*|separate repo*|sibling repo*|external|third party|user's|users'|consumer*|downstream|target project|" +
		"target repo*|your project|your app|at runtime|gitignore*|git ignore*|ignored|untracked|not committed|uncommitted|local only|home directory|the container|branch name*|" +
		"at build time|build output|auto generated|temporary|on the server")
	// goneAfterCues count after a reference, where "was" would not.
	goneAfterCues = cues("removed|deleted|replaced by|replaced with|renamed|no longer|gone|retired|not exist*|doesn't exist|don't exist|moved to|" +
		"is missing|not yet|已删|已移除|已废弃|不存在|削除|廃止|삭제|제거")
	// madeAfterCues count after a reference, where "new" would not.
	madeAfterCues = cues("generated|cached|created|create it|is written|are written|future|todo|to be|will be|new file|生成|创建|作成|생성")
	// plannedCues count anywhere after a reference.
	plannedCues = cues("planned|placeholder*|to be created")
	// banAfterCues forbid what they follow.
	banAfterCues = cues("❌|breaks|is wrong|금지|禁止")
	// maybeAfterCues leave open whether what they follow exists.
	maybeAfterCues = cues("if|unless|when present|when available|when it exists|optional*|or similar|or equivalent|etc|如果|若|可选|あれば|場合|있으면|있는 경우|等|など|등")
	// pastCues follow the subject of a note on the past.
	pastCues = cues("was|were|had")
	// directionCues send the reader to what follows.
	directionCues = cues("run|rerun|execute|use|see|call|read|check|consult|try")
	// exceptionCues lift a ban from what follows them.
	exceptionCues = cues("without|before|until|unless|except|outside")
	// conditionCues open a sentence in which existenceCues doubt that something is there.
	conditionCues = cues("if|when|where")
	existenceCues = cues("exist*|is there|are there|present|absent|missing|not found")
	// sourceCues make the next word the source of what is made.
	sourceCues = cues("from|by|using|via|per|see|following")
	// prepositions make the next word the place of what is made.
	prepositions = cues("to|in|into|at|as|under|called|named")
)

// These are the phrases that single kinds of claim ask for.
var (
	// RoleCues stand beside the name of a skill or subagent.
	RoleCues = cues("skill|skills|agent|agents|subagent*|slash command*|スキル|エージェント|스킬|에이전트|技能|代理")
	// InstalledCues say that a skill or subagent comes from outside the repository.
	InstalledCues = cues("plugin*|global*|shared|installed|user level|marketplace")
	// PackagingCues say that a tool is used as the package manager.
	PackagingCues = cues("package manager|package management|dependencies|installs")
	// NoTestsCues and NoLinterCues deny something of a whole project, and StateCues make a statement of the denial.
	NoTestsCues  = cues("no tests|no test suite|no test framework|no testing framework|no test runner")
	NoLinterCues = cues("no linter|no linters|no linting|no lint")
	StateCues    = cues("there|there's|has|have|configured|set up|exist*|yet|currently")
)

// These are the phrases that claims about lists and sections ask for.
var (
	// CompleteCues say that a list leaves nothing out, and PartialCues that it does so on purpose.
	CompleteCues = cues("complete list|full list|exhaustive|all of|all the|every|the only")
	PartialCues  = cues("etc|eg|such as|for example|examples|including|among others|and more|and others|key|main|important|notable|selected|等|など")
	// SectionCues make the name of a heading of the words beside them.
	SectionCues = cues("section|sections|heading|chapter|under|see|§|章节|セクション|섹션")
)

// These are the phrases of claims about dependencies and versions.
var (
	// PackageCues make a package of an ordinary word beside them.
	PackageCues = cues("library|libraries|lib|package|packages|crate|crates|gem|gems|dependency|framework|plugin|formatter|linter|库|ライブラリ|라이브러리")
	// StackCues head a list of what a project is built on.
	StackCues = cues("stack|dependencies|dependency|deps|libraries|library|technolog*|tooling|toolchain|frameworks|built with|crates|gems|技术栈|依赖|技術スタック|依存|기술 스택|의존성|tecnolog*")
	// ServerCues stand beside the name of an MCP server.
	ServerCues = cues("mcp|mcps")
	// LeavingCues come before what a project has left behind, or only compares itself to.
	LeavingCues = cues("migrat*|moved off|moved away|move away|switched from|switch from|switching from|successor|replac*|over|unlike|than|vs|versus|similar to|inspired by|" +
		"alternative*|compatible with|equivalent*|legacy|deprecated|迁移|移行|替代")
	// OtherVersionCues come before a version that is not said to be the one in use.
	OtherVersionCues = cues("since|before|after|until|from|in|as of|older|newer|prior|migrat*|upgrad*|downgrad*|bump*|drop*|introduc*|added|fixed|deprecat*|legacy|vs|versus|unlike|" +
		"up to|below|above|breaking|when|tested|verified|matrix|previous*|升级|迁移")
	// ReleaseNoteCues follow it.
	ReleaseNoteCues = cues("introduc*|added|adds|removed|removes|dropped|drops|changed|changes|deprecat*|broke|breaks|breaking|renamed|fixed|fixes|migration|upgrade|feature*|syntax|style|compat*|bug|regression")
	// recordCues head a record of past releases.
	recordCues = cues("changelog|change log|history|recent changes|release notes|what's new|migration guide|migration notes|upgrade notes|decision log|変更履歴|更新日志")
	// CurrentCues make a version the project's own of today.
	CurrentCues = cues("current*|latest|当前*|最新|現在|현재")
	// VersionCues label a number as a version.
	VersionCues = cues("version|release|版本|バージョン|버전|versión|versão")
)
