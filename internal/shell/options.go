package shell

import (
	"strings"
	"sync"
)

// A set is words separated by single spaces. Tables use it since it costs nothing at start-up.
type set string

func (s set) has(word string) bool {
	if word == "" {
		return false
	}
	// Flags all start alike, so it is the last byte that tells words apart.
	last := word[len(word)-1]
	for end := len(word); end <= len(s); end++ {
		if s[end-1] != last || end < len(s) && s[end] != ' ' {
			continue
		}
		if start := end - len(word); (start == 0 || s[start-1] == ' ') && string(s[start:end]) == word {
			return !strings.Contains(word, " ")
		}
	}
	return false
}

// index returns a look-up of a table's rows by program name, built on first use.
func index[Row any](rows []Row, names func(*Row) set) func(name string) []*Row {
	build := sync.OnceValue(func() map[string][]*Row {
		m := make(map[string][]*Row, 2*len(rows))
		for i := range rows {
			for name := range strings.FieldsSeq(string(names(&rows[i]))) {
				m[name] = append(m[name], &rows[i])
			}
		}
		return m
	})
	return func(name string) []*Row { return build()[name] }
}

// An option is one flag, such as "-f" out of "-qf", with its value if it takes one.
type option struct {
	name, value string
	at          int // the index of the argument that holds the value, or else the flag
}

type options []option

// get returns the value of the last option that has one of these names.
func (opts options) get(names set) (value string, ok bool) {
	for _, o := range opts {
		if names.has(o.name) {
			value, ok = o.value, true
		}
	}
	return value, ok
}

func (opts options) has(names set) bool {
	_, ok := opts.get(names)
	return ok
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// scan reads the flags in args[i] as getopt would, and returns the index of the next argument.
// Valued names the flags that take a value; "-i?" is one whose value can only be attached.
func (opts *options) scan(args []string, i int, valued set) int {
	arg := args[i]
	takeNext := func(name string) int {
		if i+1 == len(args) {
			*opts = append(*opts, option{name, "", i})
			return i + 1
		}
		*opts = append(*opts, option{name, args[i+1], i + 1})
		return i + 2
	}
	if valued.has(arg) {
		return takeNext(arg)
	}
	if arg[1] == '-' {
		name, value, _ := strings.Cut(arg, "=")
		*opts = append(*opts, option{name, value, i})
		return i + 1
	}
	for j := 1; j < len(arg); j++ {
		name := arg[:2]
		if j > 1 {
			name = "-" + arg[j:j+1]
		}
		takes := valued.has(name)
		if takes && j+1 == len(arg) {
			return takeNext(name)
		}
		if takes || valued.has(name+"?") {
			*opts = append(*opts, option{name, arg[j+1:], i})
			break
		}
		*opts = append(*opts, option{name, "", i})
	}
	return i + 1
}

// leading splits off the options that come before the first operand.
func leading(args []string, valued set) (opts options, rest []string) {
	i := 0
	for i < len(args) && isFlag(args[i]) {
		if args[i] == "--" {
			return opts, args[i+1:]
		}
		i = opts.scan(args, i, valued)
	}
	return opts, args[i:]
}

// anywhere returns the options of [permuted] alone.
func anywhere(args []string, valued set) (opts options) {
	for i := 0; i < len(args) && args[i] != "--"; {
		if isFlag(args[i]) {
			i = opts.scan(args, i, valued)
		} else {
			i++
		}
	}
	return opts
}

// permuted splits arguments whose options may come anywhere before "--".
func permuted(args []string, valued set) (opts options, operands []string) {
	for i := 0; i < len(args); {
		switch {
		case args[i] == "--":
			return opts, append(operands, args[i+1:]...)
		case isFlag(args[i]):
			i = opts.scan(args, i, valued)
		default:
			operands = append(operands, args[i])
			i++
		}
	}
	return opts, operands
}
