package shell

import (
	"slices"
	"strings"
)

// shell follows bash and its kin into a -c string, a script file or standard input.
func (a *analyser) shell(p process) string {
	start, letters := scope{dir: a.dir}, ""
	rest := start.setOptions(p.args, func(letter rune) { letters += string(letter) })
	a.wraps(p, rest)
	switch {
	case strings.Contains(letters, "n"):
		return unknown
	case strings.Contains(letters, "c"):
		if len(rest) == 0 {
			return unknown
		}
		if start.params = rest[1:]; len(rest) == 1 {
			start.params = []string{p.name}
		}
		return a.child(rest[0], start, p.inner())
	case len(rest) == 0 || strings.Contains(letters, "s"):
		start.params = append([]string{p.name}, rest...)
		return a.shellInput(p.stdin, start, p)
	}
	// The script counts as a command of its own, so that a rule about ./x.sh also sees bash x.sh.
	a.emit(rest, p.inner())
	if text, ok := a.written(rest[0], p.frame); ok {
		start.params = rest
		return a.shellInput(text, start, p)
	}
	return unknown
}

const whyScript = "the script is known only at run time"

func (a *analyser) shellInput(text string, start scope, p process) string {
	if strings.Contains(text, unknown) {
		a.doubt(p.source, whyScript)
		text = strings.ReplaceAll(text, unknown, "\n")
	}
	p.stdin = ""
	return a.child(text, start, p.inner())
}

// executable runs a file that this line wrote, in the language that its first line names.
func (a *analyser) executable(text string, args []string, p process) string {
	first, _, _ := strings.Cut(text, "\n")
	switch {
	case !strings.HasPrefix(first, "#!") || strings.Contains(first, "sh"):
		return a.shellInput(text, scope{dir: a.dir, params: args}, p)
	case strings.Contains(first, "python"):
		a.inline(text, true, args, p)
	case strings.Contains(first, "node"):
		a.inline(text, false, append([]string{"node"}, args...), p)
	}
	return unknown
}

// interpreter follows Python or Node into a module or into code given on the line.
func (a *analyser) interpreter(p process) string {
	python := p.name == "python"
	valued, code := set("-e --eval -p --print -pe -r --require --import --loader --input-type"), set("-e --eval -p --print -pe")
	if python {
		valued, code = "-c -m -W -X", "-c"
	}
	var opts options
	i := 0
	for i < len(p.args) && isFlag(p.args[i]) && !opts.has(code) && !opts.has("-m") {
		i = opts.scan(p.args, i, valued)
	}
	if module, ok := opts.get("-m"); ok {
		args := append([]string{module}, p.args[i:]...)
		a.wraps(p, args)
		return a.run(args, p.inner())
	}
	text, ok := opts.get(code)
	argv := p.args[i:]
	if ok || !python {
		argv = append([]string{p.name}, argv...)
	}
	if !ok {
		if text = p.stdin; i < len(p.args) {
			text, _ = a.written(p.args[i], p.frame)
		}
	}
	if text == unknown || ok && hasHole(text) && starred(text) == "*" {
		a.doubt(p.source, whyScript)
	} else if !opts.has("--check") {
		a.inline(text, python, argv, p)
	}
	return unknown
}

// matches starts output that is unknown, but whose lines all match the globs that follow it.
const matches = unknown + "\x00"

// find follows -exec and -delete, with a glob in place of the files found.
func (a *analyser) find(p process) string {
	args := p.args
	for len(args) > 0 && set("-H -L -P -E").has(args[0]) {
		args = args[1:]
	}
	n := 0
	for n < len(args) && !isFlag(args[n]) && args[n] != "(" && args[n] != "!" {
		n++
	}
	found, tests := foundGlobs(args[:n], args[n:]), args[n:]
	for i := 0; i < len(tests); i++ {
		switch tests[i] {
		case "-name", "-iname", "-path":
			i++
		case "-delete":
			for _, glob := range found {
				a.write(p.index, change{path: a.resolve(a.dir, glob), op: Delete})
			}
		case "-exec", "-execdir", "-ok", "-okdir":
			command := tests[i+1:]
			if a.line.Commands[p.index].wraps == 0 {
				a.wraps(p, command)
			}
			if end := slices.IndexFunc(command, func(s string) bool { return s == ";" || s == "+" }); end >= 0 {
				command = command[:end]
			}
			i += len(command)
			a.each(command, "{}", found, p.inner().masked())
		}
	}
	return matches + strings.Join(found, "\n")
}

func foundGlobs(starts, tests []string) (globs []string) {
	if len(starts) == 0 {
		starts = []string{"."}
	}
	var names []string
	depth := "/**/"
	for i := 0; i+1 < len(tests); i++ {
		negated := i > 0 && (tests[i-1] == "!" || tests[i-1] == "-not") || i+2 < len(tests) && tests[i+2] == "-prune"
		if set("-name -iname").has(tests[i]) && !negated {
			names = append(names, tests[i+1])
		} else if tests[i] == "-maxdepth" && tests[i+1] == "1" {
			depth = "/"
		}
	}
	if names == nil {
		names = []string{"*"}
	}
	for _, start := range starts {
		for _, name := range names {
			if len(globs) == maxWords {
				return append(globs, unknown)
			}
			globs = append(globs, strings.TrimSuffix(start, "/")+depth+name)
		}
	}
	return globs
}

// each runs a command once for each item, with the item in place of a marker.
func (a *analyser) each(command []string, marker string, items []string, f frame) {
	for _, item := range items {
		args := make([]string, len(command))
		for i, arg := range command {
			if !a.spend(len(item) * strings.Count(arg, marker)) {
				return
			}
			args[i] = strings.ReplaceAll(arg, marker, item)
		}
		a.subshell(f, func(f frame) string { return a.run(args, f) })
	}
}

func (a *analyser) xargs(p process) string {
	opts, command := leading(p.args, "-I -J -i? -n -P -L -l? -d -E -s -a --arg-file --delimiter --max-args --max-procs --max-chars")
	a.wraps(p, command)
	if len(command) == 0 {
		return unknown
	}
	input := strings.TrimPrefix(p.stdin, matches)
	if opts.has("-a --arg-file") {
		input = unknown
	}
	f := p.inner()
	f.stdin = ""
	marker, replaces := opts.get("-I -J -i --replace")
	if !replaces {
		return a.subshell(f, func(f frame) string { return a.run(slices.Concat(command, strings.Fields(input)), f) })
	}
	if marker == "" {
		marker = "{}"
	}
	if input == "" {
		input = unknown
	}
	a.each(command, marker, strings.Split(strings.TrimSpace(input), "\n"), f.implied())
	return unknown
}
