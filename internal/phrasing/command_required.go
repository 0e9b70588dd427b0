package phrasing

import (
	"slices"
	"strings"

	"github.com/heed/heed/data"
)

var (
	finishing = verbs(`commit propose push finish submit complete done pr pull+request merge hand handoff return open conclude end finalize review
		declare consider wrap stop report mark ship send finalise yield check-in submission completion`)
	// workDone are the other words of "before you call the task done" and "after any code change".
	workDone = verbs(`work task code file source change anything something everything back off up over turn session request create raise
		make made call say claim ready success respond batch set round series have has you're you've it your+turn implementation implement
		write feature new final major significant substantive meaningful propose local control user step time pass ci`)
	passing   = verbs("pass succeed green exit zero no+errors no+warnings")
	verifying = verbs("run execute rerun re-run verify check validate format lint test ensure make+sure confirm build typecheck fix regenerate use")
	insisting = words("always must required mandatory shall")
	// These start something that doesn't end, or set a machine up.
	notChecks = set("dev start serve watch install i add push commit checkout pull clone status diff log activate up")
)

func readRequiredCommand(r *rule, c *clause) Reading {
	required := r.demanded(c)
	if len(required) == 0 {
		return Reading{}
	}
	globs, ok := r.occasion(c)
	if !ok {
		return Reading{}
	}
	// Other clauses of the sentence share its occasion: "run `a`, then run `b` before committing".
	var patterns []string
	for _, other := range r.clauses {
		if other == c || other.sentence == c.sentence && !other.banned {
			for _, cmd := range r.demanded(other) {
				patterns = union(patterns, cmd.loosePattern())
			}
		}
	}
	unless := ""
	if !c.banned && !c.exception.at(0).says("until") {
		unless = c.excuse()
	}
	return reading(data.CommandRequired, data.CheckerParams{Pattern: strings.Join(patterns, "|"), EditGlobs: globs}, unless)
}

// demanded returns the commands that a clause asks for, from its words or from the block below it.
func (r *rule) demanded(c *clause) []command {
	var found []command
	switch {
	case strings.HasSuffix(c.verbs.at(0).low, "s") && !c.verbs.says("pass"): // "runs" describes
	case c.banned && c.does(omitting):
		found = commandsIn(c.object, false)
	case c.gated():
		found = commandsIn(c.exception, false)
	case c.banned:
	case len(c.body) == 0:
		found = r.codeCommands()
	case (c.verbs.says("run") && c.object.at(0).is(pronouns) || c.body.at(0).is(modals) && c.body.has(passing)) && !c.object.hasLiteral() && len(r.Code) == 0:
		found = commandsIn(c.earlier, false)
	case c.does(finishing) && c.object.says("by"), len(c.verbs) == 0 && c.label.has(verifying) && c.body.hasLiteral():
		found = commandsIn(c.object, false)
	case c.does(verifying), c.body.has(passing), c.body.has(insisting), len(c.verbs) == 0 && c.body.at(0).kind == code, c.body.has(modals) && (c.body.has(verifying) || c.body.says("must")):
		found = commandsIn(quotedFirst(c), c.verbs.says("run") || c.verbs.says("execute") || c.body.has(passing) && c.object.at(0).kind == code && strings.Contains(c.object[0].text, " "))
		// "Run the tests: `make test`" and "run the tests - `make test`".
		if last := r.tokens.at(len(r.tokens) - 1); len(found) == 0 && (c.verbs.says("run") || c.body.has(passing)) && last.kind == code && r.tokens.at(len(r.tokens)-2).is(punctuation) {
			found = parseCommands(last.text, false)
		}
		if len(r.Code) > 0 && c.sentence == r.clauses[len(r.clauses)-1].sentence && !c.object.hasLiteral() {
			found = r.codeCommands()
		}
	}
	return slices.DeleteFunc(found, func(cmd command) bool {
		core := cmd.core()
		task := core[len(core)-1]
		return set("git gh rm cat find grep curl").has(cmd[0]) || slices.Contains(core, "publish") || len(core) > 1 && notChecks.has(task[strings.LastIndexByte(task, ':')+1:]) || len(core) == 1 && lexicon()[core[0]].in(managers.vocabulary)
	})
}

// quotedFirst returns a clause's object without the tools that it only mentions, as in "run `fmt` (Prettier)".
func quotedFirst(c *clause) span {
	if !c.object.hasLiteral() && (c.verbs.says("run") || c.body.has(passing)) && !c.object.has(prepositions) {
		return c.object
	}
	return slices.DeleteFunc(slices.Clone(c.object), func(t token) bool { return t.is(programs) })
}

// gated reports whether the clause says "don't finish without X" or "it isn't done until X".
func (c *clause) gated() bool {
	if c.exception.at(0).says("until") {
		return c.body.has(finishing)
	}
	return c.banned && c.does(finishing) && (c.exception.has(running) || c.exception.has(passing))
}

func (r *rule) codeCommands() []command {
	var found []command
	for _, line := range r.Code {
		found = append(found, parseCommands(strings.Trim(line, "` \t"), false)...)
	}
	return found
}

// occasion reports whether a clause holds for all work, or after edits to the files that it returns.
func (r *rule) occasion(c *clause) (globs []string, ok bool) {
	if c.banned || c.gated() || c.does(finishing) && c.object.says("by") && len(c.conditions) == 0 {
		return nil, true
	}
	if len(c.conditions) > 0 {
		return routine(c.conditions)
	}
	if i := slices.IndexFunc(c.object, func(t token) bool { return t.says("on") || t.says("for") || t.says("with") }); i >= 0 &&
		c.object.at(i+1).is(determiners) && c.object[i:].has(deeds) {
		return routine([]span{c.object[i:]})
	}
	for _, s := range slices.Concat([]span{c.earlier}, r.around) {
		if _, when := s.cut(conditions); len(when) > 0 && (c.does(verifying) || c.body.has(passing) || c.body.at(0).kind == code && len(c.earlier) == 0) {
			when, _ = when.cut(punctuation)
			return routine([]span{when})
		}
	}
	return languagesIn(c.object), r.insistsOn(c)
}

// insistsOn reports whether a clause that names no occasion is a demand, and not a how-to.
func (r *rule) insistsOn(c *clause) bool {
	runs := c.verbs.says("run") || c.verbs.says("execute")
	_, qualifier := c.object.cut(prepositions)
	qualifier, _ = qualifier.cut(purposes)
	if runs && !qualifier.at(0).says("to") && !qualifier.only(prepositions, determiners, wholeProject, languages.vocabulary, fileNouns, deeds, fileWords) {
		return false // "always run tests with `-race`" says how
	}
	switch {
	case c.body.has(insisting):
		return c.body.has(passing) || runs || c.body.has(verifying) && c.object.has(deeds)
	case c.body.has(passing):
		return c.body.has(ensuring) || c.body.has(modals)
	case runs && slices.ContainsFunc(r.clauses, func(next *clause) bool {
		return next.sentence == c.sentence && next.body.skip(conjunctions).at(0).is(ensuring)
	}):
		return true // "run X and fix what it finds"
	}
	ordered := runs && len(r.clauses) <= 2 || len(r.LeadIn) > 0 && len(c.earlier) == 0 && len(c.verbs) == 0
	return ordered && slices.ContainsFunc(r.around, func(s span) bool {
		return s.has(insisting) && (s.has(verifying) || s.has(gates)) || s.has(gates) && runs
	})
}

var (
	ensuring = words("ensure make+sure confirm fix address resolve")
	gates    = words("checklist verification definition+of+done pre+commit quality+gates workflow+requirements")
)

func routine(occasions []span) (globs []string, ok bool) {
	for _, when := range occasions {
		when, _ = when.cut(purposes)
		rest := when[min(1, len(when)):]
		before := when.at(0).says("before") || when.at(0).says("prior to")
		switch files := filesIn(rest); {
		case len(files) > 0 && rest.has(changing) && !before && !when[0].says("while"):
			globs, ok = union(globs, files...), true
		case when.at(0).says("at the end"), strings.HasSuffix(when.at(0).low, " step"):
			ok = true
		case before && rest.has(finishing) && !rest.has(releasing) && (rest.skip(addressees, determiners).at(0).is(finishing) || rest.only(workWords()...)):
			ok = true
		case !before && (rest.has(changing) || rest.has(finishing) || rest.has(workDone)) && rest.only(workWords()...) && !when[0].says("while"):
			ok = true
		case !ok:
			return nil, false
		}
	}
	return globs, ok
}

var purposes = words("( :")

func workWords() []vocabulary {
	return []vocabulary{finishing, workDone, changing, determiners, addressees, conjunctions, prepositions, copulas, adverbs, punctuation, verifying, wholeProject}
}
