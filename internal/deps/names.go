package deps

import (
	"path"
	"strings"
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c rune) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// cutName splits text after its leading letters, digits, -, _ and dots.
func cutName(text string) (name, rest string) {
	end := 0
	for end < len(text) && (isLetter(rune(text[end])) || isDigit(text[end]) || strings.IndexByte("-_.", text[end]) >= 0) {
		end++
	}
	return text[:end], text[end:]
}

func isName(text string) bool {
	_, rest := cutName(text)
	return rest == "" && strings.ContainsFunc(text, isLetter) && !hasAnyPrefix(text, ". -")
}

// isFile tells an archive or a list from a package with a dot in its name.
func isFile(word string) bool {
	return oneOf(path.Ext(word), ".whl .gz .tgz .tar .zip .bz2 .egg .txt .lock .toml .yml .yaml .conda")
}

// requirement reads a Python requirement such as "httpx[http2]>=0.27; os_name=='nt'".
// The name is "" if it is none; qualified says that more than a name was given.
func requirement(text string) (name string, qualified bool) {
	name, rest := cutName(strings.TrimSpace(text))
	rest = strings.TrimSpace(rest)
	if !isName(name) || isFile(name) || name == "git" && strings.HasPrefix(rest, "@") && !strings.Contains(rest, "://") {
		return "", false
	}
	if rest != "" && !hasAnyPrefix(rest, "[ ( == >= <= ~= != < > ; @") {
		return "", false
	}
	return name, rest != ""
}

// pythonName reads an installer's operand, where conda's numpy=1.26 and
// channel::numpy, Poetry's numpy:^1.26 and a URL's #egg=numpy also name a package.
func pythonName(word string) string {
	if _, egg, ok := strings.Cut(word, "#egg="); ok {
		name, _ := cutName(egg)
		return name
	}
	if _, after, ok := strings.Cut(word, "::"); ok {
		word = after
	}
	name, rest := cutName(word)
	if rest = strings.TrimSpace(rest); hasAnyPrefix(rest, "= ^ ~ :^ :~ :> :* :=") || shapeOf(rest) != unlike && isDigit(rest[0]) {
		word = name
	}
	name, _ = requirement(word)
	return name
}

// npmName reads name, @scope/name@range or alias@npm:name. It gives the package
// behind an alias, and "" for a path, a URL or one of the workspace's own packages.
func npmName(word string) string {
	if _, target, ok := strings.Cut(word, "npm:"); ok {
		word = target
	}
	if word == "" || strings.Contains(word, "@workspace:") || strings.HasPrefix(word, "git@") && strings.Contains(word, ":") {
		return ""
	}
	if at := strings.IndexByte(word[1:], '@'); at >= 0 {
		word = word[:at+1]
	}
	scope, name, scoped := strings.Cut(word, "/")
	if scoped && strings.HasPrefix(scope, "@") && isName("x"+scope[1:]) && isName("x"+name) || isName(word) && !isFile(word) {
		return word
	}
	return ""
}

func crateName(word string) string {
	if name, _, _ := strings.Cut(word, "@"); isName(name) && !strings.Contains(name, ".") && !strings.Contains(word, "/") {
		return name
	}
	return ""
}

// goName reads path@version; the version "none" removes.
func goName(word string) string {
	if name, version, _ := strings.Cut(word, "@"); isGoPath(name) && version != "none" && !strings.HasSuffix(name, ".go") {
		return strings.TrimSuffix(name, "/...")
	}
	return ""
}

// isGoPath reports whether a path starts with a host's name.
func isGoPath(name string) bool {
	host, _, _ := strings.Cut(name, "/")
	return isName(host) && strings.Contains(host, ".")
}

// A shape says how much a value looks like a dependency's version.
type shape int

const (
	unlike shape = iota
	possible
	likely
)

func shapeOf(version string) shape {
	number := strings.TrimLeft(version, "^~<>=!v ")
	switch {
	case oneOf(version, "* latest") || hasAnyPrefix(version, "workspace: catalog: npm: jsr: file: link: portal: git+ github:"):
		return likely
	case oneOf(version, "next beta alpha canary rc"):
		return possible
	case number == "" || !isDigit(number[0]) || strings.ContainsAny(number, "/:"):
		return unlike
	case number != version || strings.Contains(number, "."):
		return likely
	case strings.Trim(number, "0123456789") == "":
		return possible
	}
	return unlike
}
