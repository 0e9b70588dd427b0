package phrasing

import (
	"slices"
	"strings"

	"github.com/heed/heed/data"
)

var (
	finishing = verbs(`commit push finish submit complete done pr pull+request merge hand handoff return open conclude end finalize review
		declare consider wrap stop report mark ship send finalise yield check-in submission completion`)
	// workDone are the other words of "before you call the task done" and "after any code change".
	workDone = verbs(`work task code file source change anything something everything back off up over turn session request create raise
		make made call say claim ready success respond batch set round series have has you're you've it your+turn implementation implement
		write feature new final major significant substantive meaningful propose local control user step time pass ci`)
	passing   = verbs("pass succeed green clean exit")
	verifying = verbs("run execute rerun re-run verify check validate format lint test ensure make+sure confirm build typecheck fix regenerate use")
	insisting = words("always must required mandatory shall")
	// These start something that doesn't end, or set a machine up.
	notChecks = set("dev start serve watch install i add push commit checkout pull clone status diff log activate up")
)

func readRequiredCommand(r *rule, c *clause) Reading {
	if c.banned && !c.exception.at(0).says("without") && !c.exception.at(0).says("until") && !c.exception.at(0).says("unless") && !c.does(omitting) {
		return Reading{}
	}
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
	if !c.banned {
		unless = c.excuse()
	}
	return reading(data.CommandRequired, data.CheckerParams{Pattern: strings.Join(patterns, "|"), EditGlobs: globs}, unless)
}

// demanded returns the commands that a clause asks for, from its words or from the block below it.
func (r *rule) demanded(c *clause) []command {
	var found []command
	switch {
	case c.banned && c.does(omitting):
		found = commandsIn(c.object, false)
	case c.banned:
		if c.does(finishing) {
			found = commandsIn(c.exception, false)
		}
	case c.does(verifying), c.body.has(passing), c.body.has(insisting), len(c.verbs) == 0 && c.body.at(0).kind == code, c.body.has(modals) && c.body.has(verifying):
		found = commandsIn(c.object, c.verbs.says("run") || c.verbs.says("execute"))
		// "Run the tests: `make test`" and "run the tests - `make test`".
		if last := r.tokens.at(len(r.tokens) - 1); len(found) == 0 && c.verbs.says("run") && last.kind == code && r.tokens.at(len(r.tokens)-2).is(punctuation) {
			found = parseCommands(last.text, false)
		}
		if len(r.Code) > 0 && c.sentence == r.clauses[len(r.clauses)-1].sentence && !c.object.hasLiteral() {
			found = r.codeCommands()
		}
	}
	return slices.DeleteFunc(found, func(cmd command) bool {
		core := cmd.core()
		return cmd[0] == "git" || len(core) > 1 && notChecks.has(core[len(core)-1]) || len(core) == 1 && lexicon()[core[0]].in(managers.vocabulary)
	})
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
	if c.banned {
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
		if _, when := s.cut(conditions); len(when) > 0 && (c.does(verifying) || c.body.has(passing)) {
			when, _ = when.cut(punctuation)
			return routine([]span{when})
		}
	}
	_, qualifier := c.object.cut(prepositions)
	return nil, c.body.has(insisting) && (c.body.has(passing) || c.verbs.says("run") && c.object.at(0).literal() && len(qualifier) == 0) ||
		c.body.has(passing) && (c.verbs.says("ensure") || c.body.says("make sure"))
}

func routine(occasions []span) (globs []string, ok bool) {
	for _, when := range occasions {
		when, _ = when.cut(purposes)
		rest := when[min(1, len(when)):]
		before := when.at(0).says("before") || when.at(0).says("prior to")
		switch files := filesIn(rest); {
		case len(files) > 0 && rest.has(changing) && !before:
			globs, ok = union(globs, files...), true
		case when.at(0).says("at the end"), when.at(0).says("as the last step"):
			ok = true
		case before && rest.has(finishing) && !rest.has(releasing) && (rest.skip(addressees, determiners).at(0).is(finishing) || rest.only(workWords()...)):
			ok = true
		case !before && (rest.has(changing) || rest.has(finishing) || rest.has(workDone)) && rest.only(workWords()...):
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
