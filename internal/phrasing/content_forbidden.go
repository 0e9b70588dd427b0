package phrasing

import (
	"regexp"
	"slices"
	"strings"

	"github.com/heed/heed/data"
)

// A construct is something in code that one line shows.
type construct struct {
	names set
	regex string
	globs []string
}

const emoji = `[\U0001F300-\U0001FAFF\u2600-\u27BF\u2B50]`

var constructs = newTable(nouns, func(c *construct) set { return c.names }, []construct{
	{"any any+type", `[:<|,]\s*any\s*([,;)=>|&\[\]{}]|$)|\bas any\b`, typedFiles},
	{"console.log", `\bconsole\.log\(`, scriptFiles},
	{"console console.* console+statement console+log", `\bconsole\.\w+\(`, scriptFiles},
	{"debugger", `^\s*debugger\b`, scriptFiles},
	{"var", `(^|[;({])\s*(export )?var\s+[\w${\[]`, scriptFiles},
	{"let", `(^|[;({])\s*let\s+[\w${\[]`, scriptFiles},
	{"try try+catch", `\btry\s*\{`, sourceFiles},
	{"else", `\belse\b`, sourceFiles},
	{"enum", `^\s*(export )?(declare )?(const )?enum\s+\w`, typedFiles},
	{"default+export export+default", `^\s*export\s+default\b`, scriptFiles},
	{"require commonjs", `(^|[^\w.])require\(`, scriptFiles},
	{"non-null+assertion", `[\w)\]]!([.;,)\[]|$)`, typedFiles},
	{"@ts-ignore ts-ignore", `@ts-ignore\b`, scriptFiles},
	{"@ts-expect-error", `@ts-expect-error\b`, scriptFiles},
	{"@ts-nocheck", `@ts-nocheck\b`, scriptFiles},
	{"eslint-disable", `eslint-disable`, scriptFiles},
	{".only focused+test it.only test.only describe.only", `\b(it|test|describe)\.only\b`, scriptFiles},
	{".skip it.skip test.skip skipped+test", `\b(it|test|describe)\.skip\b|@pytest\.mark\.skip`, sourceFiles},
	{"==", `[^=!<>]==[^=]`, scriptFiles},
	{"inline+style", `\bstyle=["{]`, []string{"*.{jsx,tsx,vue,svelte,html}"}},
	{"!important", `!important\b`, styleFiles},
	{"print printing print+statement", `(^|[^\w.])print\(`, []string{"*.{py,dart,swift,lua}"}},
	{"bare+except except:", `^\s*except\s*:`, pythonFiles},
	{"type:+ignore", `#\s*type:\s*ignore`, pythonFiles},
	{"noqa", `#\s*noqa\b`, pythonFiles},
	{"relative+import", `^\s*from\s+\.|\bfrom\s+['"]\.\.?/`, slices.Concat(pythonFiles, scriptFiles)},
	{"wildcard+import wild+card+import wild-card+import star+import glob+import import+*", `\bimport\s+\*|^\s*import\s+[\w. ]+\.\*|^\s*use\s.*::\*`, sourceFiles},
	{"unwrap .unwrap", `\.unwrap\(\)`, rustFiles},
	{"expect .expect", `\.expect\(`, rustFiles},
	{"unsafe", `\bunsafe\s*(\{|fn\b|impl\b)`, rustFiles},
	{"panic", `\bpanic!?\(`, []string{"*.{go,rs}"}},
	{"fmt.println", `\bfmt\.Println\(`, goFiles},
	{"dbg!", `\bdbg!`, rustFiles},
	{"eval", `(^|[^\w.])eval\(`, sourceFiles},
	{"goto", `\bgoto\s+\w`, sourceFiles},
	{"pragma:+no+cover", `#\s*pragma:\s*no cover`, pythonFiles},
	{"nolint", `//\s*nolint\b`, goFiles},
	{"test+class", `^class Test\w*[:(]|\(unittest\.TestCase\)`, pythonFiles},
	{"class+component", `\bextends (React\.)?(Pure)?Component\b`, scriptFiles},
	{"force+unwrap force+unwrapping", `[\w)\]]!([.,)\s]|$)`, []string{"*.swift"}},
	{"hex+color hex+colour", `#([0-9a-fA-F]{3}){1,2}\b`, slices.Concat(styleFiles, []string{"*.{jsx,tsx}"})},
	{"ngclass [ngclass]", `\bngClass\b`, templateFiles},
	{"ngstyle [ngstyle]", `\bngStyle\b`, templateFiles},
	{"*ngif ngif", `\*ngIf\b`, templateFiles},
	{"*ngfor ngfor", `\*ngFor\b`, templateFiles},
	{"*ngswitch ngswitch", `\bngSwitch`, templateFiles},
	{"v-html", `\bv-html\b`, []string{"*.vue"}},
	{"dataclasses.dataclass", `\bdataclasses\.dataclass\b|^from dataclasses import .*\bdataclass\b`, pythonFiles},
	{"dynamic+import", `(^|[^\w.])import\(`, scriptFiles},
	{"block+namespace namespace+block block-scoped+namespace non-file-scoped+namespace", `^\s*namespace\s+[\w.]+\s*(\{|$)`, []string{"*.cs"}},
	{"#region region+directive", `^\s*#region\b`, []string{"*.cs"}},
	{"scoped+css scoped+style", `<style\b[^>]*\bscoped\b`, []string{"*.vue"}},
	{"docstring", `^\s*r?"""\w`, pythonFiles},
	{"foreach .foreach", `\.forEach\(`, scriptFiles},
	{".then then+chain promise+chain .then().catch", `\.then\(`, scriptFiles},
	{"#[allow allow+attribute", `#!?\[allow\(`, rustFiles},
	{"xfail", `\bxfail\b`, pythonFiles},
	{"jquery", `\bjQuery\b|['"]jquery['"]`, scriptFiles},
	{"system.out.println system.out", `\bSystem\.out\.print`, []string{"*.{java,kt}"}},
	{"printstacktrace e.printstacktrace", `\.printStackTrace\(`, []string{"*.{java,kt}"}},
	{"click+here", `(?i:\[click here\])`, []string{"*.{md,mdx}"}},
	{"space-indentation", `^ {2,}[^ *]`, sourceFiles},
	{"semicolon", `;\s*$`, scriptFiles},
	{"en+dash endash", `\u2013`, anyFiles},
	{"non+ascii", `[^\x00-\x7f]`, sourceFiles},
	{"todo todo+comment", `\bTODO\b`, sourceFiles},
	{"fixme", `\bFIXME\b`, sourceFiles},
	{"emoji", emoji, anyFiles},
	{"em+dash emdash", `\u2014`, anyFiles},
	{"tab tab+character", `^ *\t`, []string{"**", "!Makefile", "!*.mk", "!*.go", "!go.mod", "!*.tsv"}},
	{"trailing+whitespace trailing+space", `[ \t]+$`, anyFiles},
})

var (
	writing = verbs("use add write introduce leave commit call include import put insert rely prefer favor ship keep appear log contain indent suppress silence hide disable cast left annotate type allow declare")
	// ambiguous constructs are also English, and count only as code or before a word such as "statements".
	ambiguous      = words("any console require print expect panic unsafe var let try else")
	constructNouns = nouns(`statement call type keyword comment function method macro block directive annotation clause fixture module declaration cast assertion syntax character usage operator debugging debug logging indentation attribute
		marker element tag helper api decorator import expression loop pragma suppression library package`)
	shipped      = words("production library non-test application app runtime committed submitted finished checked+in shipped new final")
	looseImports = nouns("relative+path")
	testWords    = nouns("test spec")
	anyText      = nouns(`special comment doc documentation message output log string prose text copy error handling sql debugging formatting variable export import content
		file line test+code`)
)

func readForbiddenContent(r *rule, c *clause) Reading {
	if !c.banned || c.describes() || c.protects || c.contrast && len(c.verbs) == 0 && !slices.ContainsFunc(c.object, isConstruct) || len(c.verbs) > 0 && !c.does(writing) {
		return Reading{}
	}
	object, qualifier := c.object.cut(prepositions)
	if named := c.earlier; len(object) == 1 && object[0].says("it") && c.does(running) && named.at(0).kind == code && named.at(1).is(copulas) && !named[1:].hasLiteral() && strings.HasSuffix(named[0].text, "()") {
		object = named[:1] // "`f()` is deprecated; don't use it"
	}
	if _, means := qualifier.cut(makers); means.at(0).says("from") && means[1:].has(makers) {
		_, qualifier = means[1:].cut(makers) // "don't hide code from coverage with ..."
	}
	if qualifier.at(0).says("as") && qualifier.at(1).kind == code && isConstruct(qualifier[1]) && !object.hasLiteral() {
		object, qualifier = qualifier[1:].cut(prepositions) // "never annotate a value as `any`"
	} else if len(qualifier) > 1 && object.only(constructNouns, determiners, newness, bareness) && (qualifier[0].says("to") || qualifier[0].says("of")) {
		object, qualifier = qualifier[1:].cut(prepositions) // "no calls to `eval`"
	} else if _, means := qualifier.cut(makers); len(means) > 1 && (len(c.verbs) == 0 || !c.verbs.has(placing) && !c.verbs.says("include")) && !object.hasLiteral() && (!object.has(constructs.vocabulary) || object.only(ambiguous) && means[1].kind == code) && !c.verbs.says("import") {
		object, qualifier = means[1:].cut(prepositions) // "don't silence errors with `@ts-ignore`"
	}
	regexes, globs := bannedConstructs(r, c, object)
	if regex, rest := bannedImports(r, c); regex != "" {
		regexes, globs, qualifier = []string{regex}, sourceFiles, rest
	}
	if len(regexes) == 0 {
		return Reading{}
	}
	unless, ok := c.proviso()
	scope, whole := contentScope(qualifier)
	if !ok || !whole && (!c.contrast || qualifier.has(places)) {
		return Reading{}
	}
	if named := filesIn(qualifier); len(named) > 0 && !slices.ContainsFunc(named, isFolder) {
		globs, scope = named, nil
	}
	if spared := sparedIn(c.exception); len(spared) > 0 {
		scope, unless = append(scope, negated(spared)...), ""
	}
	if spoken := languagesIn(slices.Concat(qualifier, slices.Concat(c.conditions...))); len(spoken) > 0 && len(filesIn(qualifier)) == 0 {
		globs = spoken
	}
	found := reading(data.ContentForbiddenAdded, data.CheckerParams{Regex: strings.Join(regexes, "|"), Globs: globs}, unless)
	found.Paths = scope
	return found
}

func bannedConstructs(r *rule, c *clause, object span) (regexes, globs []string) {
	item := 0 // how many regexes there were at the last conjunction
	for i, t := range object {
		if t.is(conjunctions) {
			item = len(regexes)
		}
		known := constructOf(t)
		next := object.at(i + 1)
		if known != nil && t.is(ambiguous) && !next.is(constructNouns) && (len(object) > 1 || t.says("any") && len(c.object) > 1) {
			known = nil
		}
		if known != nil && t.kind == code && typingNames.has(t.text) && !r.aboutTypeHints(t) {
			known = nil // another language's type
		}
		if t.is(looseImports) && (r.own.has(importing) || r.tokens.says("alias")) {
			known = constructOf(token{low: "relative import"})
		}
		switch {
		case t.says("(") && len(regexes) > 0 && !object[i:].hasLiteral():
			return regexes, globs
		case known != nil && t.text == "Any":
			regexes, globs = union(regexes, `[:\[,>|]\s*(typing\.)?Any\b`), union(globs, "*.{py,swift,kt}")
		case known != nil:
			regexes, globs = union(regexes, known.regex), union(globs, known.globs...)
		case t.kind == code && !strings.HasPrefix(t.text, "../") && searchable(r, c, object, i):
			regexes, globs = union(regexes, codeRegex(t.text)), union(globs, sourceFiles...)
		case t.kind == code && strings.HasPrefix(t.text, "../") && c.contrast:
			regexes, globs = union(regexes, `['"]`+regexp.QuoteMeta(strings.TrimRight(t.text, ".*"))), union(globs, scriptFiles...)
		case t.says("that") && i > 0 && len(regexes) == 0:
			return nil, nil // "docs that promote `x`"
		case t.literal(), t.is(conjunctions), t.is(determiners), t.is(punctuation), t.is(examples), t.is(constructNouns), t.is(bareness), t.is(newness), t.is(adverbs), t.is(languages.vocabulary), t.says("code") && object.at(i-1).low == "unsafe":
		case len(regexes) > item && !object[:i].says("("):
			return nil, nil // "`useEffect` chains"
		case len(regexes) == 0 && !object[i:].has(conjunctions) && (!object[i:].says("(") && !object[i:].has(examples) || !slices.ContainsFunc(object[i:], isConstruct)):
			return nil, nil // "nested `if`"
		}
	}
	if slices.Contains(globs, "**") && len(regexes) > 1 {
		globs = anyFiles
	}
	return regexes, globs
}

const typingNames set = "List Dict Tuple Set Optional Union"

// aboutTypeHints reports whether a name such as `List` is Python's.
func (r *rule) aboutTypeHints(name token) bool {
	return r.tokens.says("python") || slices.ContainsFunc([]string{"typing", "None", "`" + name.low}, func(sign string) bool { return strings.Contains(r.Text, sign) })
}

func isConstruct(t token) bool { return constructOf(t) != nil && (t.literal() || !t.says("any")) }

// constructOf also knows a construct by the way that code writes it: `print(...)`, `// @ts-ignore`, `as any`.
func constructOf(t token) *construct {
	name := strings.TrimRight(strings.TrimLeft(t.low, "/#: "), "(.…)")
	switch {
	case strings.HasPrefix(t.low, "#[allow(...") || t.low == "#region":
		name, _, _ = strings.Cut(t.low, "(")
	case t.kind == code && typingNames.has(t.text):
		return &construct{regex: `\b` + t.text + `\[|^from typing import .*\b` + t.text + `\b`, globs: pythonFiles}
	case name == "to do" && t.literal():
		name = "todo"
	case name == "only" && t.kind == code:
		name = ".only"
	case name == "as any" && t.literal():
		return &construct{regex: `\bas any\b`, globs: typedFiles}
	case strings.HasPrefix(name, "from ") && strings.HasSuffix(name, "import *"):
		name = "import *"
	}
	return constructs.row(token{low: name, entry: lexicon()[name]})
}

// searchable reports whether a piece of code is distinct enough to ban wherever it appears.
func searchable(r *rule, c *clause, object span, i int) bool {
	text := strings.TrimSuffix(object[i].text, "(...)")
	if len(text) < 4 || len(text) > 40 || isFlag(text) || strings.Count(text, " ") > 3 || strings.ContainsAny(text, "\"'<…") ||
		(text[0] != '.' || strings.Count(text, ".") > 1) && globAt(object, i) != "" || len(parseCommands(text, false)) > 0 || c.verbs.says("commit") && !strings.Contains(text, "(") {
		return false
	}
	if _, args, ok := strings.Cut(text, "("); strings.Contains(text, " (") || ok && args != ")" && text[0] != '#' {
		return false
	}
	if isPlainName(text) || object[i].names(usualFolders) {
		return false
	}
	re := strings.TrimSuffix(text, "()")
	for _, other := range r.clauses {
		if spokenOf := c.object.says("it") && other.body.at(0) == object[i]; !other.banned && !spokenOf && slices.ContainsFunc(other.body, func(t token) bool { return t.kind == code && holdsName(t.text, re) }) {
			return false
		}
	}
	if len(c.verbs) == 0 && c.verbal { // "Use `a`, never `old_a`"
		return strings.ContainsAny(object[i].text, ".(!@[#") || r.tokens.says("use") && strings.Contains(text, "_")
	}
	return len(c.verbs) > 0 || object.skip(determiners).at(0).literal() || strings.ContainsAny(object[i].text, ".(!@[#")
}

// isPlainName reports whether code is one capitalised word, such as `Image`, which comments and strings have too.
func isPlainName(text string) bool {
	return text[0] >= 'A' && text[0] <= 'Z' && strings.Trim(text[1:], "abcdefghijklmnopqrstuvwxyz") == ""
}

// holdsName reports whether code has a name other than as the start of a longer one.
func holdsName(code, name string) bool {
	_, after, found := strings.Cut(code, name)
	return found && (after == "" || !isWordByte(after[0]))
}

func codeRegex(text string) string {
	if method, ok := strings.CutPrefix(text, "str."); ok {
		text = "." + method
	}
	if name, _, ok := strings.Cut(text, "("); ok && text[0] != '#' {
		text = name + "("
	} else if name, _, ok := strings.Cut(text, "["); ok && text[0] != '#' && name != "" {
		text = name + "["
	}
	regex := strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, `\w*`)
	if isWordByte(text[0]) {
		regex = `\b` + regex
	}
	if isWordByte(text[len(text)-1]) {
		regex += `\b`
	}
	return regex
}

func isWordByte(b byte) bool {
	return b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

// contentScope reads "in `src/`" or "in production code". The ban isn't whole if the words narrow it in some other way.
func contentScope(qualifier span) (scope []string, whole bool) {
	qualifier, _ = qualifier.cut(purposes)
	if i := slices.IndexFunc(qualifier, func(t token) bool { return t.says("to") }); i > 0 && qualifier.at(i-1).is(testWords) {
		qualifier = qualifier[:i] // "in tests to wait for a result"
	}
	if scope = placesIn(qualifier); len(scope) > 0 {
		return scope, true
	}
	switch {
	case !qualifier.only(prepositions, determiners, conjunctions, adverbs, wholeProject, fileNouns, shipped, testWords, anyText, constructNouns, languages.vocabulary, writing, commitNouns, deeds, diffs):
		return nil, false
	case qualifier.has(testWords) && !qualifier.has(conjunctions):
		return slices.Clone(testFiles), true
	case qualifier.says("production") || qualifier.says("library") || qualifier.says("non-test"):
		return negated(testFiles), true
	}
	return nil, true
}

func sparedIn(exception span) []string {
	if len(exception) == 0 || exception[0].says("unless") || exception[0].says("without") {
		return nil
	}
	if exception[1:].only(prepositions, testWords, fileNouns, wholeProject, determiners, punctuation) && exception.has(testWords) {
		return testFiles
	}
	return pathsIn(exception)
}
