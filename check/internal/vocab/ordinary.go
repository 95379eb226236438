package vocab

import "strings"

// ordinaryWords are English words, and words of the trade, that packages are named after or made of.
const ordinaryWords Words = " access action adapter admin agent ai alert analytics animation annotation app application archive arrow assert asset async audio auth" +
	" avatar babel backoff badge base batch bench binary black blob body bootstrap bottle box bridge browser buffer build builder bull bundle button byte" +
	" cache calendar camera canvas card case chalk chart check checkbox chrome class clean click clipboard clock cloud code collection color command commander common" +
	" compat compiler component compose compress compression concurrently config configuration connect console constant container content context convert cookie copy core cors coverage cron cross crypto csv" +
	" dashboard data database dataset date debounce debug decimal decorator deep default delay deploy design desktop device dialog diff directory dir doc document dom download driver dropdown" +
	" editor either email embedding encoding engine entity env environment error eval evaluate event exception expect export express extension" +
	" factory fake faker fast feature fetch field file filter find fire flag flat flow font form format foundation front fs function future" +
	" gateway generate generator git github glob global graph grid guard handler hash header health helmet helper hex highlight history hook host html http https hypothesis" +
	" i18n icon id ignore image import index ink input inspect install integration interface invoke ip job js json junit jwt key keyring kit" +
	" label layout legacy level library lifecycle limit link lint list loader local locale location lock log logger logging login" +
	" mail main manager map markdown marked material math matter mcp media memory menu merge message meta metric middleware migrate migration mime mobile mock mode model module moment monitor motion" +
	" name native navigation net network next notification notify number oauth object once only open option package packaging page paging parallel parse parser password patch path pattern pdf" +
	" performance permission picker pillow pipeline platform plugin pool popover portal pre preference preset preview process profile progress project prompt property protocol provider proxy push" +
	" query queue random range rate raw read ready redirect regex registry release render report request require resolve resource response rest result retry rich ring room route router rule run runner" +
	" safe scheduler schedule schema screen script scroll search secret secure security select semantic semver send separator serialization serve service session set setting setup share shared sharp shell sheet signal" +
	" site six skill slider slot slug socket source spec split sql stack standard start state static status storage store stream string structure style suite support swap switch sync system" +
	" tab table tag tar task telemetry temp template terminal test testing text theme thread time timeout timer toast toggle token toml tool tooltip tower trace tracing transform transformer tree type typing" +
	" ui unified unit update upload url user util utility uuid validate validation validator value vector version video view wait watch web webhook websocket wheel which window work worker workflow workspace write ws xml yaml zip "

var isOrdinaryWord = ordinaryWords.Indexed()

// IsOrdinary reports whether a word in lower case, or its singular, is so common that it tells nothing by itself.
func IsOrdinary(word string) bool {
	return isOrdinaryWord(word) || isOrdinaryWord(strings.TrimSuffix(word, "s"))
}
