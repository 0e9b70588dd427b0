package check

import (
	"slices"
	"strings"

	"github.com/heed/heed/internal/shell"
)

// echoedStatus reads the i-th command's exit status where the line prints it, as in
// `pytest; echo "exit: $?"`, and returns the line of output that has it.
func echoedStatus(st *step, i int) (passed answer, line string) {
	at, variable := statusEcho(st.commands, i)
	if at < 0 {
		return maybe, ""
	}
	format := printed(&st.commands[at])
	before, after, ok := strings.Cut(format, variable)
	if !ok {
		return maybe, ""
	}
	var lines, codes []string
	for line := range strings.Lines(withoutColour(st.Output)) {
		line = strings.TrimSpace(line)
		code, starts := strings.CutPrefix(line, before)
		code, ends := strings.CutSuffix(code, after)
		if starts && ends && code != "" && strings.Trim(code, "0123456789") == "" {
			lines, codes = append(lines, line), append(codes, code)
		}
	}
	// Echoes that look alike are told apart by their order, so every one must be there.
	alike := func(commands []shell.Command) (n int) {
		for k := range commands {
			if printed(&commands[k]) == format {
				n++
			}
		}
		return n
	}
	if len(lines) != alike(st.commands) {
		return maybe, ""
	}
	n := alike(st.commands[:at])
	if codes[n] != "0" {
		return no, lines[n]
	}
	return yes, lines[n]
}

// statusEcho finds the echo of the i-th command's status and the variable that holds it, or returns -1.
func statusEcho(commands []shell.Command, i int) (at int, variable string) {
	variable = "$?"
	for k := i + 1; k < len(commands) && !commands[i].Aside; k++ {
		switch c := &commands[k]; {
		case printed(c) != "" && strings.Contains(c.Source, variable) && len(c.Via) <= len(commands[i].Via):
			return k, variable
		case len(c.Via) > len(commands[i].Via): // what the command itself runs
		case len(commands[i].Writes) == 0 && (c.Args[0] == "tail" || c.Args[0] == "tee" || slices.Contains(filters, c.Args[0])):
			variable = "${PIPESTATUS[0]}"
		default:
			return -1, ""
		}
	}
	return -1, ""
}

// printed returns what an echo puts in the line's output, or "".
func printed(c *shell.Command) string {
	if c.Args[0] != "echo" || len(c.Writes) > 0 {
		return ""
	}
	return strings.TrimSpace(strings.Join(c.Args[1:], " "))
}

// laterTargetFailed reports whether the i-th command is a make, and each failure that make
// reports, as in "make: *** [Makefile:7: lint] Error 1", is of a target that only a later make names.
func laterTargetFailed(st *step, i int) (found bool) {
	for line := range strings.Lines(st.Output) {
		_, report, ok := strings.Cut(line, ": *** ")
		if !ok {
			continue
		}
		report, _, _ = strings.Cut(report, "]")
		target := report[strings.LastIndexAny(report, "[ ")+1:]
		makes := func(c shell.Command) bool { return c.Args[0] == "make" && slices.Contains(c.Args[1:], target) }
		if st.commands[i].Args[0] != "make" || makes(st.commands[i]) || !slices.ContainsFunc(st.commands[i+1:], makes) {
			return false
		}
		found = true
	}
	return found
}
