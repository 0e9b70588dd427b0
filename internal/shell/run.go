package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// emit adds a command to the line and returns its index.
func (a *analyser) emit(args []string, f frame) int {
	shown := a.showAll(args)
	program := shown[0]
	shown[0] = a.show(base(args[0]))
	if a.line.Commands == nil {
		a.line.Commands = make([]Command, 0, 3)
	}
	a.line.Commands = append(a.line.Commands, Command{
		Args: shown, Program: program, Assigns: a.showAll(f.assigns), Dir: a.relative(a.dir),
		Source: a.show(f.source), Via: f.via, Stdin: a.literal(f.stdin), Status: f.status,
	})
	return len(a.line.Commands) - 1
}

// call runs a simple command as the shell does, looking first at functions and aliases.
func (a *analyser) call(args []string, f frame) string {
	// Whether aliases apply depends on the shell's settings, so both readings count.
	if al := a.lookup(alias, args[0]); al.values != nil && !slices.Contains(f.via, args[0]) {
		a.emit(args, f)
		return a.script(al.values[0]+" "+quote(args[1:]...), f.through(args[0]))
	}
	if fn := a.lookup(function, args[0]); fn.body != nil {
		return a.callFunction(fn, args, f)
	}
	return a.run(args, f)
}

// A process is a command being followed. Unlike those of its Command, its words still have their holes.
type process struct {
	frame
	index int      // in Line.Commands
	name  string   // the program's plain name
	args  []string // the words after the program
}

// inner returns the frame for what the process itself runs.
func (p process) inner() frame { return p.through(p.name) }

// run runs a builtin or a program.
func (a *analyser) run(args []string, f frame) string {
	if len(args) == 0 || !a.spend(16*len(args)) || a.tooDeep(f.source, f) {
		return unknown
	}
	p := process{f, a.emit(args, f), plainName(base(args[0])), args[1:]}
	if hasHole(p.name) {
		a.doubt(f.source, "the program is known only at run time")
		return unknown
	}
	if strings.Contains(args[0], "/") {
		if text, ok := a.written(args[0], f); ok {
			return a.executable(text, args, p)
		}
	}
	if out, ok := a.builtin(p); ok {
		return out
	}
	dir := a.dir
	out := a.program(p)
	a.dir = dir
	return out
}

// program follows a command that can't change the shell's own state.
func (a *analyser) program(p process) string {
	switch p.name {
	case "bash", "sh", "zsh", "dash", "ksh", "ash":
		return a.shell(p)
	case "python", "node", "nodejs", "tsx", "ts-node":
		return a.interpreter(p)
	case "find":
		return a.find(p)
	case "xargs":
		return a.xargs(p)
	case "cat":
		return a.cat(p)
	case "apply_patch", "applypatch":
		a.applyPatch(p)
		return unknown
	}
	var globals options
	if t := toolNamed(p.name); t != nil {
		globals, p.args = t.split(p.args)
		a.enter(p, globals, t.chdir)
	}
	if p.name == "git" {
		if p.args = gitAlias(globals, p.args); len(p.args) > 0 && strings.HasPrefix(p.args[0], "!") {
			return a.child(p.args[0][1:]+" "+quote(p.args[1:]...), scope{dir: a.root}, p.inner())
		}
		if slices.Equal(p.args, []string{"rev-parse", "--show-toplevel"}) {
			return a.root + "\n"
		}
	}
	if code, ok := globals.get("-e --eval -p --print"); ok && p.name == "bun" {
		a.inline(code, false, p)
	}
	if out, ok := a.unwrap(p); ok {
		return out
	}
	a.packageScript(p, globals)
	return a.writes(p)
}

// enter moves a program to the folders that its options name.
func (a *analyser) enter(p process, opts options, chdir set) {
	for _, o := range opts {
		if chdir.has(o.name) {
			a.dir = a.resolve(a.dir, o.value)
			a.line.Commands[p.index].Dir = a.relative(a.dir)
		}
	}
}

func (a *analyser) builtin(p process) (out string, ok bool) {
	switch p.name {
	case ":", "true", "false":
	case "echo":
		out = echo(p.args)
	case "printf":
		if len(p.args) > 1 && p.args[0] == "-v" {
			a.set(p.args[1], printf(p.args[2:]))
		} else {
			out = printf(p.args)
		}
	case "pwd":
		out = a.dir + "\n"
	case "dirname", "basename":
		if out = unknown; len(p.args) == 1 && !hasHole(p.args[0]) {
			if out = path.Base(p.args[0]); p.name == "dirname" {
				out = path.Dir(p.args[0])
			}
			out += "\n"
		}
	case "cd", "pushd", "popd":
		a.changeDir(p)
	case "set":
		if rest := a.setOptions(p.args, nil); len(rest) > 0 {
			a.params = append([]string{"bash"}, rest...)
		}
	case "shift":
		n := 1
		if len(p.args) > 0 {
			n, _ = strconv.Atoi(p.args[0])
		}
		if n > 0 && n < len(a.params) {
			a.params = slices.Concat(a.params[:1], a.params[n+1:])
		}
	case "read", "unset", "mapfile", "readarray", "getopts":
		for _, name := range p.args {
			if a.set(name); p.name == "unset" {
				a.bind(binding{kind: function, name: name})
			}
		}
	case "alias":
		for _, arg := range p.args {
			if name, text, ok := strings.Cut(arg, "="); ok {
				a.bind(binding{kind: alias, name: name, values: []string{text}})
			}
		}
	case "trap":
		a.setTrap(p)
	case "eval":
		a.wraps(p, p.args)
		a.setAll(p.assigns)
		out = a.script(strings.Join(p.args, " "), p.inner())
	case "source", ".":
		if out = unknown; len(p.args) > 0 {
			if text, ok := a.written(p.args[0], p.frame); ok {
				out = a.script(text, p.inner())
			}
		}
	case "command", "builtin":
		opts, rest := leading(p.args, "")
		a.wraps(p, rest)
		if out = unknown; !opts.has("-v -V") {
			out = a.run(rest, p.inner())
		}
	default:
		return "", false
	}
	return out, true
}

// wraps marks the last words of a command as belonging to what it runs.
func (a *analyser) wraps(p process, rest []string) {
	c := &a.line.Commands[p.index]
	c.wraps = max(len(c.Args)-len(rest), 1)
}

func (a *analyser) changeDir(p process) {
	_, rest := leading(p.args, "")
	to := a.dir
	switch n := len(a.dirStack); {
	case p.name == "popd":
		if n > 0 {
			to, a.dirStack = a.dirStack[n-1], a.dirStack[:n-1]
		}
	case len(rest) == 0 && p.name == "cd":
		to = a.home()
	case len(rest) == 0:
		if n > 0 {
			to, a.dirStack = a.dirStack[n-1], a.dirStack[:n-1]
		}
	case rest[0] != "-":
		to = a.resolve(a.dir, rest[0])
	case a.oldDir != "":
		to = a.oldDir
	default:
		to = a.hole("$OLDPWD")
	}
	if p.name == "pushd" {
		a.dirStack = append(slices.Clip(a.dirStack), a.dir)
	}
	a.oldDir, a.dir = a.dir, to
}

// setOptions applies the options of set or of a shell, passes each letter to seen, and returns the operands.
func (s *scope) setOptions(args []string, seen func(letter rune)) []string {
	for len(args) > 0 && args[0] != "" && (args[0][0] == '-' || args[0][0] == '+') {
		arg, on := args[0], args[0][0] == '-'
		if args = args[1:]; arg == "--" || arg == "-" {
			break
		}
		if strings.HasPrefix(arg, "--") {
			if set("--rcfile --init-file").has(arg) && len(args) > 0 {
				args = args[1:]
			}
			continue
		}
		for _, letter := range arg[1:] {
			name := ""
			if (letter == 'o' || letter == 'O') && len(args) > 0 {
				name, args = args[0], args[1:]
			}
			switch {
			case letter == 'e' || name == "errexit":
				s.errexit = on
			case name == "pipefail":
				s.pipefail = on
			case seen != nil:
				seen(letter)
			}
		}
	}
	return args
}

// setTrap keeps an exit trap for the end of its shell. Any other may fire at any time, so it counts at once.
func (a *analyser) setTrap(p process) {
	a.wraps(p, p.args)
	switch _, rest := leading(p.args, ""); {
	case len(rest) < 2:
	case !slices.Contains(rest[1:], "EXIT") && !slices.Contains(rest[1:], "0"):
		if rest[0] != "-" {
			a.subshell(p.inner().masked(), func(f frame) string { return a.script(rest[0], f) })
		}
	case rest[0] == "-":
		a.trap = ""
	default:
		a.trap = rest[0]
	}
}

func (a *analyser) cat(p process) string {
	opts, files := permuted(p.args, "")
	if len(opts) > 0 {
		return unknown
	}
	if len(files) == 0 {
		return p.stdin
	}
	return a.readAll(files, p.frame)
}
