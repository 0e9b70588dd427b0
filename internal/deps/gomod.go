package deps

import "strings"

// readGoMod takes a module and a version outside any block for a requirement:
// the block's start is out of sight, and other kinds are rare or look different.
func readGoMod(text string, _ bool) []entry {
	var entries []entry
	block, spaced := "", strings.NewReplacer("(", " ( ", ")", " ) ", `"`, "")
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(spaced.Replace(line))
		directive := block
		switch {
		case len(words) == 0:
			continue
		case words[len(words)-1] == ")":
			block = ""
			continue
		case words[len(words)-1] == "(":
			block = words[0]
			continue
		case oneOf(words[0], "module go toolchain godebug require replace exclude retract tool ignore"):
			directive, words = words[0], words[1:]
		}
		if (directive == "require" || directive == "") && len(words) == 2 && words[1][0] == 'v' && shapeOf(words[1]) == likely {
			entries = append(entries, entry{words[0], i})
		}
	}
	return entries
}
