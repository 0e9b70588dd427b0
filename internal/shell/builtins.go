package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// builtin runs a command that changes the shell's state or whose output is known.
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
