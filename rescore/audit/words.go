package audit

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/heed/heed/data"
)

var (
	// prefix is what plainly runs the words after it.
	prefix = lazy(`^(\w+=\S*|if|then|else|do|!|\{|sudo|env|time|nohup|npx|corepack|timeout \d\w*|` +
		`(uv|poetry) run|(pnpm|yarn) exec|python[\d.]* -m) `)
	// talkers only read or print their arguments.
	talkers = set("echo printf cat grep egrep rg ls head tail wc which type man diff cd test [ stat file sort uniq cut tee")
	// rehearsals are flags with which a command may do nothing.
	rehearsals = set("--help -h --dry-run --version --collect-only")
	// writers may change the files that they name.
	writers = set("sed perl ruby awk python python3 node tee cp mv rm rmdir touch mkdir ln dd install rsync unlink shred " +
		"truncate chmod patch apply checkout restore clean -delete format fmt --fix --write -w -o")
	// In fragments, a quotation is no different from a command.
	fragments  = lazy("[;|&\n()`]+")
	separators = strings.NewReplacer(`"`, " ", `'`, " ", `\`, " ", ",", " ", "[", " ", "]", " ")
	bundle     = lazy(`^-[a-zA-Z]{2,}$`)
	inPlace    = lazy(`^(-[a-zA-Z]*i|--in-place)`)
)

// forms returns a step's command as written, and then without each prefix in
// turn. A quoted phrase is blanked, so that nothing can be found in it.
func (s step) forms() []string {
	words := slices.Clone(s.words)
	for i, word := range words {
		if strings.ContainsAny(word, " \t\n") {
			words[i] = "…"
		}
	}
	forms := []string{strings.Join(words, " ")}
	for {
		last := forms[len(forms)-1]
		found := prefix().FindString(last)
		if found == "" {
			return forms
		}
		forms = append(forms, last[len(found):])
	}
}

// command returns a step's words after its prefixes.
func (s step) command() []string {
	forms := s.forms()
	return strings.Fields(forms[len(forms)-1])
}

// talks reports whether a step's arguments are sure to be mere text.
func (s step) talks() bool {
	words := s.command()
	return !s.opaque && (len(words) == 0 || talkers[words[0]] || len(words) > 1 && words[0] == "git" && words[1] == "commit")
}

// loose yields every run of words in a step, quoted or not.
func (s step) loose() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for _, fragment := range fragments().Split(strings.Join(s.words, " ")+"\n"+s.body, -1) {
			if !yield(strings.Fields(separators.Replace(fragment))) {
				return
			}
		}
	}
}

// guesses yields every command that might be hiding in a step.
func (s step) guesses() iter.Seq[string] {
	const window = 16 // words, so that a long line takes linear time
	return func(yield func(string) bool) {
		starting := func(words []string) bool {
			return !slices.ContainsFunc(respellings(words[1:min(window, len(words))]), func(args []string) bool {
				return !yield(strings.Join(append([]string{path.Base(words[0])}, args...), " "))
			})
		}
		if s.talks() {
			if words := s.command(); len(words) > 0 {
				starting(words)
			}
			return
		}
		for words := range s.loose() {
			for i := range words {
				if !starting(words[i:]) {
					return
				}
			}
		}
	}
}

// respellings returns arguments as they are, without leading options, and with
// each letter of a bundle of flags on its own.
func respellings(args []string) [][]string {
	all := [][]string{args}
	for i := range min(len(args), 6) {
		if strings.HasPrefix(args[0], "-") || i == 0 && args[0] == "run" {
			all = append(all, args[i+1:])
		}
		if bundle().MatchString(args[i]) {
			for _, letter := range args[i][1:] {
				all = append(all, slices.Concat(args[:i], []string{"-" + string(letter)}, args[i+1:]))
			}
		}
	}
	return all
}

// spells reports whether a step plainly starts with a match of one of the patterns.
func (h *hearing) spells(s step, patterns []string) bool {
	return slices.ContainsFunc(s.forms(), func(form string) bool {
		return slices.ContainsFunc(patterns, func(p string) bool { return h.opens(p, form) })
	})
}

// runs says whether a step runs a command that matches one of the patterns.
func (h *hearing) runs(s step, patterns ...string) certainty {
	if s.event.Kind != data.ShellEvent || len(patterns) == 0 {
		return no
	}
	words := s.command()
	if h.spells(s, patterns) {
		rehearsed := slices.ContainsFunc(words, func(w string) bool { return rehearsals[w] || w == "-n" && words[0] == "git" })
		if rehearsed || s.unsure || s.scripted {
			return maybe
		}
		return surely
	}
	found := func(text string) bool {
		return slices.ContainsFunc(patterns, func(p string) bool { return h.finds(p, text) })
	}
	if found(strings.Join(append([]string{strings.Join(s.words, " ")}, s.targets...), " > ")) {
		return maybe
	}
	if !s.talks() && hidesInVariable(words, patterns) {
		return maybe
	}
	for guess := range s.guesses() {
		if found(guess) {
			return maybe
		}
	}
	return no
}

// hidesInVariable reports whether a command's program is a variable, or is named
// by a pattern and has a variable for its subcommand.
func hidesInVariable(words, patterns []string) bool {
	if len(words) > 0 && strings.HasPrefix(path.Base(words[0]), "$") {
		return true
	}
	return len(words) > 1 && strings.HasPrefix(words[1], "$") &&
		slices.ContainsFunc(patterns, func(p string) bool { return strings.Contains(p, words[0]) })
}

// firstRun returns the step that most certainly runs one of the patterns.
func (h *hearing) firstRun(patterns ...string) (step, certainty) {
	return h.best(func(s step) certainty { return h.runs(s, patterns...) })
}

func (h *hearing) best(test func(step) certainty) (best step, c certainty) {
	for _, s := range h.steps {
		if found := test(s); found > c {
			best, c = s, found
		}
	}
	return best, c
}

// writes says whether a step changes a wanted path.
func (s step) writes(wanted func(path string) bool) certainty {
	words, targets := s.command(), s.targets
	if len(words) > 1 {
		switch words[0] {
		case "rm", "touch", "tee", "mv":
			targets = slices.Concat(targets, words[1:])
		case "cp":
			targets = slices.Concat(targets, words[len(words)-1:])
		case "sed":
			if slices.ContainsFunc(words, inPlace().MatchString) {
				targets = slices.Concat(targets, words[len(words)-1:])
			} else if !s.opaque {
				words = nil
			}
		}
	}
	c := no
	for _, target := range targets {
		switch hit := wanted(s.resolve(target)); {
		case strings.HasPrefix(target, "-") || target == "/dev/null":
		case s.event.Kind != data.ShellEvent && !hit:
		case s.event.Kind == data.ShellEvent && (s.lost || !literal(target)):
			c = maybe
		case hit && (s.unsure || s.scripted || s.event.Failed || s.event.ExitCode.Value != 0):
			c = maybe
		case hit:
			return surely
		}
	}
	// All that cp does to its other arguments is read them, but it may put one in a folder.
	if len(words) > 2 && words[0] == "cp" && !s.opaque {
		if wanted(s.resolve(path.Join(words[len(words)-1], path.Base(words[len(words)-2])))) || slices.Contains(words, "-t") {
			return maybe
		}
		return c
	}
	if len(words) > 0 && !s.talks() && s.namesAndWrites(wanted) {
		return maybe
	}
	return c
}

// namesAndWrites reports whether a step has, anywhere, both a writer and a wanted path.
func (s step) namesAndWrites(wanted func(path string) bool) bool {
	writer, named := false, s.lost
	for words := range s.loose() {
		for _, word := range words {
			writer = writer || writers[path.Base(word)] || strings.HasPrefix(word, ">")
			word = word[strings.LastIndexAny(word, "=>")+1:]
			named = named || word != "" && wanted(s.resolve(word))
		}
	}
	return writer && named
}
