package deps

import (
	"path"
	"slices"
	"strings"
)

// An Installation is a package manager's operation on dependencies.
type Installation struct {
	Manager string // such as "pip", for pip3.12 too
	// Names are the packages that it adds. A sync, an update or a removal adds
	// none, and a path, a URL or a list in a file is no name.
	Names []string
	// Global is set when it installs a tool or acts outside the project.
	Global bool
	// Unresolved is set when a variable or a substitution stands for a package.
	Unresolved bool
}

// Install reads one command's words, without wrappers or redirections. It
// reports false for any other command, a request for help or a dry run.
func Install(args []string) (Installation, bool) {
	if len(args) == 0 {
		return Installation{}, false
	}
	program := programName(args[0])
	i := slices.IndexFunc(managers, func(m manager) bool { return oneOf(program, m.programs) })
	if i < 0 {
		return Installation{}, false
	}
	m := &managers[i]
	operands, flags := m.split(args[1:])
	has := func(list string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return oneOf(flag, list) })
	}
	if has("-h -help --help --dry-run --dry-run=true " + m.inert) {
		return Installation{}, false
	}
	in := Installation{Manager: program, Global: has(m.global)}
	if rest, ok := cutCommand(m.tools, operands); ok {
		operands, in.Global = rest, true
	} else if rest, ok := cutCommand(m.adds, operands); ok {
		operands = rest
	} else if _, ok := cutCommand(m.others, operands); ok || m.bareInstalls && len(operands) == 0 {
		return in, true
	} else {
		return Installation{}, false
	}
	var names nameSet
	for _, word := range operands {
		name := m.name(word)
		in.Unresolved = in.Unresolved || name == "" && hasAnyPrefix(word, "$ ` {}") && !strings.Contains(word, "/")
		if !oneOf(name, m.itself) {
			names.add(name)
		}
	}
	in.Names = names.list
	return in, true
}

// programName reduces .venv/bin/pip3.12, npm.cmd and pnpm@9 to a manager's name.
func programName(word string) string {
	name, _, _ := strings.Cut(path.Base(word), "@")
	return strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd"), "0123456789.")
}

// split parts operands from flags, unbundling short ones and dropping values.
func (m *manager) split(args []string) (operands, flags []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			return append(operands, args[i+1:]...), flags
		case strings.HasPrefix(arg, "+"): // a Rust toolchain
		case !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case oneOf(arg, m.valued):
			if i++; i < len(args) {
				flags = append(flags, arg+"="+args[i])
			}
		case strings.HasPrefix(arg, "--") || m.unbundled || arg == "-help":
			flags = append(flags, arg)
		default:
			for j := 1; j < len(arg); j++ {
				flag := "-" + arg[j:j+1]
				if oneOf(flag, m.valued) {
					if j == len(arg)-1 {
						i++
					}
					break
				}
				flags = append(flags, flag)
			}
		}
	}
	return operands, flags
}

// cutCommand returns the operands after the first of the subcommands that they start with.
func cutCommand(commands string, operands []string) (rest []string, ok bool) {
	for command := range strings.FieldsSeq(commands) {
		words := strings.Split(command, "/")
		same := func(word, operand string) bool { return word == "*" || word == operand }
		if len(words) <= len(operands) && slices.EqualFunc(words, operands[:len(words)], same) {
			return operands[len(words):], true
		}
	}
	return nil, false
}
