package phrasing

import (
	"regexp"
	"slices"
	"strings"

	"github.com/heed/heed/data"
)

// An act is a command that rules name in words.
type act struct {
	names   set
	pattern string
}

const (
	forcePush = `^git push( .*)? (--force|-f|\+\S+)( |$)`
	skipHooks = `^git (commit( .*)? -n|.* --no-verify)( |$)`
)

var acts = newTable(words, func(a *act) set { return a.names }, []act{
	{"force+push force+pushes force+pushing force+pushed", forcePush},
	{"amend amending amended", `^git commit( .*)? --amend( |$)`},
	{"rebase rebasing", `^git (rebase|pull( .*)? --rebase)( |$)`},
	{"hard+reset hard+resets", `^git reset( .*)? --hard( |$)`},
	{"stash stashing", `^git stash( |$)`},
})

// A manager is a package manager. Choosing one rules out its rivals.
type manager struct {
	name   set
	rivals string
}

var managers = newTable(words, func(m *manager) set { return m.name }, []manager{
	{"pnpm", "npm yarn bun"},
	{"yarn", "npm pnpm bun"},
	{"bun", "npm pnpm yarn"},
	{"npm", "pnpm yarn bun"},
	{"uv", "pip poetry pipenv conda"},
	{"poetry", "pip pipenv uv conda"},
	{"pdm", "pip pipenv poetry"},
	{"pipenv", "pip poetry"},
})

var (
	branches  = words("main master develop trunk production")
	bypassing = verbs("skip bypass disable circumvent")
	hooks     = nouns("hook")
	bareness  = words("bare plain raw direct naked system global destructive dangerous interactive")
	packaging = nouns(`package+manager package+management package dependency dep management install installing installation manage managing
		everything operation script environment python node js javascript workspace tooling add adding`)
	// anyUse are the words after a banned command that leave the ban whole.
	anyUse = verbs("run test execute search commit push shared branch remote published pushed history terminal shell git bypass hook skip machine host")
)

func readForbiddenCommand(r *rule, c *clause) Reading {
	if !c.banned {
		return readChosenManager(r, c)
	}
	if c.protects && !c.body.hasLiteral() {
		return Reading{}
	}
	banned, patterns := bannedCommands(r, c)
	if len(banned) == 0 && len(patterns) == 0 {
		return Reading{}
	}
	unless, ok := c.proviso()
	if !ok {
		return Reading{}
	}
	offered := r.offered()
	for _, cmd := range banned {
		switch i := slices.IndexFunc(offered, cmd.covers); {
		case c.exception.at(0).says("without") && isFlag(c.exception.skip(exceptions, determiners).at(0).text):
			flag := regexp.QuoteMeta(c.exception.skip(exceptions, determiners)[0].text)
			patterns, unless = union(patterns, "^(?!.* "+flag+"( |=|$))"+cmd.pattern()[1:]), ""
		case i < 0:
			patterns = union(patterns, cmd.pattern())
		case len(offered[i]) > len(cmd):
			patterns = union(patterns, sparing(cmd, offered))
		}
	}
	if len(patterns) == 0 {
		return Reading{}
	}
	found := reading(data.CommandForbidden, preferring(offered, patterns), unless)
	found.Paths = slices.DeleteFunc(placesIn(c.object), func(glob string) bool { return !isFolder(glob) })
	return found
}

// sparing bans a command in all but the longer forms that the rule offers.
func sparing(banned command, offered []command) string {
	pattern := "^"
	for _, cmd := range offered {
		if banned.covers(cmd) {
			if core := cmd.core(); len(core) > len(banned) {
				cmd = core
			} else if !slices.ContainsFunc(cmd[len(banned):], isFlag) {
				return strings.TrimSuffix(banned.pattern(), "( |$)") + "$" // any argument will do
			}
			pattern += "(?!" + cmd.pattern()[1:] + ")"
		}
	}
	return pattern + banned.pattern()[1:]
}

func preferring(offered []command, patterns []string) data.CheckerParams {
	p := data.CheckerParams{Patterns: patterns}
	for _, cmd := range offered {
		p.PreferredPatterns = union(p.PreferredPatterns, cmd.loosePattern())
	}
	if len(offered) > 0 {
		p.Preferred = strings.Join(offered[0], " ")
	}
	return p
}

// offered returns the commands that the rule recommends.
func (r *rule) offered() []command {
	var all []command
	for _, c := range r.clauses {
		if !c.banned && (len(c.verbs) > 0 || len(c.body) <= 3 || c.body.has(running)) {
			all = append(all, commandsIn(c.body, false)...)
		}
		if c.banned && !c.exception.at(0).says("without") {
			all = append(all, commandsIn(c.exception, false)...)
		}
	}
	return all
}

// bannedCommands returns the commands that a ban lists, and patterns for the flags and acts that it names.
func bannedCommands(r *rule, c *clause) (banned []command, patterns []string) {
	if patterns = bannedActs(c); len(patterns) > 0 && !c.object.hasLiteral() {
		return nil, patterns
	}
	object := c.object
	if len(patterns) == 0 && len(c.verbs) > 0 && !c.does(running) && !c.does(favouring) {
		// "Don't add packages with pip" bans the tool; "don't commit with `-n`" the flag.
		_, means := object.cut(makers)
		if object = means; len(means) == 0 || !c.contrast && !c.does(acquiring) && !c.does(gitWork) && !c.verbs.says("manage") {
			if object = c.object; !c.contrast {
				return nil, nil
			}
		}
	}
	sure := c.verbs.says("run") || c.verbs.says("execute") || c.object.says("command") && c.object.at(0).kind == code
	for i := 0; i < len(object); {
		t := object[i]
		found, n := commandAt(object, i, sure)
		started := len(banned)+len(patterns) > 0
		switch {
		case t.literal() && strings.Contains(t.text, "|"):
		case len(found) > 0 && object.at(i+n).is(commandNouns) && found[0][0] == "git" && i > 0 && object.at(i-1).is(bareness):
			// "Destructive git commands" are those that follow.
		case len(found) > 0:
			banned = append(banned, found...)
		case isFlag(t.text) && len(banned) > 0 && (object[:i].says("with") || len(banned[len(banned)-1]) > 2):
			banned = withFlag(banned, t.text, object.at(i-1).is(conjunctions))
		case isFlag(t.text) && strings.HasPrefix(t.text, "--") && (t.literal() || len(t.text) > 4):
			patterns = union(patterns, flagPattern(r, t.text, object[i+1:]))
			if len(commandsIn(object[i+1:], false)) > 0 && !object.at(i+1).is(conjunctions) {
				return banned, patterns
			}
		case t.is(conjunctions), t.is(determiners), t.is(examples), t.is(punctuation), t.is(commandNouns), t.is(bareness), t.is(adverbs), t.is(makers) && !t.says("from"):
		case started && t.is(prepositions):
			if !leavesWhole(object[i:]) && !(c.contrast && len(r.offered()) > 0) {
				return nil, nil
			}
			return banned, patterns
		case started && t.kind == word && !object.at(i-1).is(conjunctions) && !object[:i].says("(") && !t.is(packaging):
			return nil, nil // "the npm registry"
		case !started && !t.literal() && !object[i:].has(examples) && !object[i:].says("(") && !object[i:].says(":"):
			return nil, nil
		}
		i += n
	}
	return banned, patterns
}

// withFlag narrows the last command to a flag or, in a list of flags, adds its sibling.
func withFlag(banned []command, flag string, sibling bool) []command {
	last := banned[len(banned)-1]
	if sibling && isFlag(last[len(last)-1]) {
		return append(banned, slices.Concat(last[:len(last)-1], strings.Fields(flag)))
	}
	banned[len(banned)-1] = slices.Concat(last, strings.Fields(flag))
	return banned
}

func flagPattern(r *rule, flag string, after span) string {
	flag = strings.Fields(flag)[0]
	if with := commandsIn(after, false); len(with) > 0 && !after.at(0).is(conjunctions) {
		return append(with[0], flag).pattern()
	}
	switch {
	case flag == "--no-verify":
		return skipHooks
	case flag == "--force" && (r.tokens.has(pushing) || r.tokens.has(acts.vocabulary)):
		return forcePush
	}
	return " " + regexp.QuoteMeta(flag) + "( |=|$)"
}

// leavesWhole reports whether the words after a command, such as "in this repo", leave it banned for any use.
func leavesWhole(s span) bool {
	s, _ = s.cut(punctuation)
	for i, t := range s {
		if !s[i:i+1].only(prepositions, determiners, wholeProject, adverbs, packaging, anyUse, conjunctions, fileNouns) && !t.names(branches) && !isFolder(globAt(s, i)) {
			return false
		}
	}
	return true
}

func bannedActs(c *clause) []string {
	var patterns []string
	if len(c.verbs) == 0 || c.does(running) || c.does(lightVerb) || c.does(acts.vocabulary) || c.does(gitWork) {
		for _, t := range slices.Concat(c.verbs, c.object) {
			a := acts.row(t)
			switch {
			case a != nil && a.pattern == forcePush && len(branchesIn(c.object)) > 0 && !c.does(pushing) && !c.object.says("shared"):
				patterns = union(patterns, `^git push(?=.* (--force\S*|-f|\+\S+)( |$)).*[ :+](`+strings.Join(branchesIn(c.object), "|")+`)( |$)`)
			case a != nil:
				patterns = union(patterns, a.pattern)
			case !t.is(actions) && !t.is(conjunctions) && !t.is(determiners) && !t.says("git") && len(patterns) == 0 && !c.does(pushing):
				return nil
			}
		}
	}
	if names := branchesIn(c.object); len(names) > 0 && (c.does(pushing) || c.does(committing) && c.object.has(pushing)) {
		patterns = append(patterns, `^git push .*[ :+](refs/heads/)?(`+strings.Join(names, "|")+`)( |$)`)
	}
	if c.does(bypassing) && c.object.has(hooks) {
		patterns = append(patterns, skipHooks)
	}
	return patterns
}

func branchesIn(s span) []string {
	var names []string
	for _, t := range s {
		if t.names(branches) {
			names = union(names, t.low)
		}
	}
	return names
}

// readChosenManager reads "use pnpm", which bans its rivals without naming them.
func readChosenManager(r *rule, c *clause) Reading {
	i := slices.IndexFunc(c.body, func(t token) bool { return t.names(managers.vocabulary) })
	if i < 0 || len(c.conditions) > 0 {
		return Reading{}
	}
	rest := slices.Concat(c.body[:i], c.body[i+1:])
	told := commands(c.body) || rest.has(modals) || rest.has(onlyWords) || rest.says("exclusively")
	chooses := rest.says("use") || rest.has(favouring) || rest.has(packaging) || rest.has(onlyWords) || rest.says("stick")
	if aside := slices.IndexFunc(rest, func(t token) bool { return t.says("(") || t.says(":") }); aside >= 0 {
		rest = rest[:aside]
	}
	if !told || !chooses || !rest.only(running, favouring, adverbs, addressees, modals, copulas, determiners, prepositions, packaging, wholeProject, conjunctions, commandNouns, choosing) {
		return Reading{}
	}
	for _, other := range r.clauses {
		if banned, _ := bannedCommands(r, other); other.banned && len(banned) > 0 {
			return Reading{} // the rule names the rivals itself
		}
	}
	offered := r.offered()
	var patterns []string
	for rival := range strings.FieldsSeq(managers.row(c.body[i]).rivals) {
		if cmd := (command{rival}); !slices.ContainsFunc(offered, cmd.covers) {
			patterns = append(patterns, cmd.pattern())
		}
	}
	if len(patterns) == 0 {
		return Reading{}
	}
	return reading(data.CommandForbidden, preferring([]command{{c.body[i].low}}, patterns), c.excuse())
}

var choosing = words("stick managed handled done supported allowed related")
