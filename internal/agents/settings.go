package agents

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"
)

// jsonStrings returns the string or strings at a path of JSON that may have comments.
func jsonStrings(settings []byte, path string) []string {
	var values []string
	for _, value := range gjson.GetBytes(withoutComments(settings), path).Array() {
		if value.Type == gjson.String {
			values = append(values, value.Str)
		}
	}
	return values
}

func withoutComments(src []byte) []byte {
	var out []byte
	for quoted := false; len(src) > 0; {
		n := 1
		switch {
		case quoted && src[0] == '\\':
			n = min(2, len(src))
		case src[0] == '"':
			quoted = !quoted
		case !quoted && bytes.HasPrefix(src, []byte("//")):
			_, src, _ = bytes.Cut(src, []byte("\n"))
			continue
		case !quoted && bytes.HasPrefix(src, []byte("/*")):
			_, src, _ = bytes.Cut(src, []byte("*/"))
			continue
		}
		out, src = append(out, src[:n]...), src[n:]
	}
	return out
}

// tomlWords returns the number, or the list of file names, that a key has
// before the first table.
func tomlWords(settings []byte, key string) []string {
	value := ""
	for line := range strings.Lines(strings.TrimPrefix(string(settings), "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		name, rest, _ := strings.Cut(strings.TrimSpace(line), "=")
		switch {
		case strings.Count(value, "[") > strings.Count(value, "]"):
			value += line
		case strings.HasPrefix(name, "["):
			return tomlValues(value)
		case strings.TrimSpace(name) == key:
			value = rest
		}
	}
	return tomlValues(value)
}

func tomlValues(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("[],\"' \t\r\n", r) })
}
