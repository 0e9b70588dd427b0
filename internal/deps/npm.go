package deps

import "strings"

const (
	npmSections = "dependencies devDependencies peerDependencies optionalDependencies"
	engines     = "node npm pnpm yarn bun deno vscode"
	npmMetadata = "name version description private type main module types license author homepage repository packageManager"
)

func readPackageJSON(text string, whole bool) []entry {
	var entries []entry
	var adrift []value // the members of an object whose key is out of sight
	for _, v := range scan(text, jsonSyntax, whole) {
		path := v.path
		if len(path) > 0 && (path[0] == unseen || path[0] == outer) {
			path = path[1:]
		}
		switch {
		case v.element:
		case len(path) == 2 && oneOf(path[0], npmSections) && v.quoted:
			entries = appendNpmEntry(entries, v)
		case len(path) == 1 && v.path[0] == unseen:
			adrift = append(adrift, v)
		}
	}
	if len(adrift) == 0 || !areNpmDependencies(adrift, strings.Split(text, "\n")) {
		return entries
	}
	var first []entry
	for _, v := range adrift {
		first = appendNpmEntry(first, v)
	}
	return append(first, entries...)
}

// appendNpmEntry adds the package that a member names, unless it is the workspace's own.
func appendNpmEntry(entries []entry, v value) []entry {
	switch {
	case strings.HasPrefix(v.text, "workspace:"):
		return entries
	case strings.HasPrefix(v.text, "npm:") && npmName(v.text) != "":
		return append(entries, entry{npmName(v.text), v.line})
	}
	return append(entries, entry{v.key(), v.line})
}

// areNpmDependencies judges some members of one object, together.
func areNpmDependencies(members []value, lines []string) bool {
	votes := 0
	for _, v := range members {
		// Three levels in is pnpm's overrides or a tool's settings.
		indent := strings.TrimSuffix(lines[v.line], strings.TrimLeft(lines[v.line], " \t"))
		if !v.quoted || v.key() == "version" || indent == "      " || indent == "\t\t\t" {
			return false
		}
		switch shape := shapeOf(v.text); {
		case npmName(v.key()) != v.key(): // a script's a:b, or an override's a>b
			return false
		case oneOf(v.key(), engines):
		case shape == unlike || oneOf(v.key(), npmMetadata):
			votes--
		case shape == likely:
			votes += 2
		}
	}
	return votes > 0
}
