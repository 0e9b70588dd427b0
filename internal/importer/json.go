package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth is how deeply the values of a row may nest.
const maxDepth = 64

var jsonStart = lazy(`^(\{|\[\s*[\[{\]])`)

func looksLikeJSON(text []byte) bool {
	for {
		text = bytes.TrimLeft(text, " \t\n")
		if !isAside(string(text[:min(len(text), 3)])) {
			return jsonStart().Match(text)
		}
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
}

// isNested reports whether s is a JSON object or array.
func isNested(s string) bool { return (s[0] == '{' || s[0] == '[') && json.Valid([]byte(s)) }

// openJSON reads objects, one after another or in an array, as rows. The header
// is every key that any of them has.
func (r *reader) openJSON(text string) *sheet {
	s := &sheet{}
	index := map[string]int{} // by each spelling of a key
	for line, object := range objects(text, &r.problems) {
		if cause := syntaxFault(object); cause != "" {
			r.problem(line, "%s", cause)
			continue
		}
		if s.size++; s.size == 1 {
			s.line = line
		}
		var seen [maxColumns]bool
		for key := range gjson.Parse(object).ForEach {
			at, ok := index[key.Str]
			if !ok {
				if len(index) == maxColumns {
					r.problem(line, "has more than the limit of %d different keys", maxColumns)
					return nil
				}
				if at = s.index(key.Str); at < 0 {
					at = len(s.header)
					s.header = append(s.header, newHeading(key.Str, line))
				}
				index[key.Str] = at
			}
			if seen[at] {
				r.problem(line, "duplicate key %s in one object; remove one", quote(key.Str))
			}
			seen[at] = true
		}
	}
	if s.size == 0 && !r.failed() {
		r.problem(0, "has no rows to import")
	}
	s.size = min(s.size, maxRows)
	s.rows = func(p *problems) iter.Seq2[int, []string] {
		return func(yield func(int, []string) bool) {
			fields := make([]string, len(s.header))
			for line, object := range objects(text, p) {
				clear(fields)
				for key, value := range gjson.Parse(object).ForEach {
					fields[index[key.Str]] = fieldOf(value)
				}
				if !yield(line, fields) {
					return
				}
			}
		}
	}
	return s
}

func fieldOf(value gjson.Result) string {
	switch value.Type {
	case gjson.Null:
		return ""
	case gjson.String:
		return trim(value.Str)
	}
	return value.Raw
}

// syntaxFault says what is wrong with an object, or returns "".
func syntaxFault(object string) string {
	if gjson.Valid(object) {
		return ""
	}
	cause := "invalid JSON"
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(object), new(json.RawMessage))); ok {
		cause += ": " + bad.Error()
	}
	return cause
}

// objects yields the text of each top-level object with its first line. After
// a fault it goes on at the next line that begins an object.
func objects(text string, p *problems) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		rest, line, inArray := text, 1, false
		for rest != "" && !p.full {
			n := 1
			switch c := rest[0]; {
			case c == ' ' || c == '\t' || c == '\n' || c == ',':
			case strings.HasPrefix(rest, "\ufeff"): // where files were joined
				n = len("\ufeff")
			case isAside(rest):
				comment, _, _ := strings.Cut(rest, "\n")
				n = len(comment)
			case c == '[' && !inArray, c == ']' && inArray:
				inArray = !inArray
			case c == '{':
				if n = objectLength(rest); n == 0 {
					p.problem(line, "invalid JSON: this object is cut short, has a stray quotation mark, or nests more than %d deep", maxDepth)
					n = untilNextObject(rest)
				} else if !yield(line, withoutNaN(rest[:n])) {
					return
				}
			default:
				p.problem(line, "expected a JSON object for each row")
				n = untilNextObject(rest)
			}
			line += strings.Count(rest[:n], "\n")
			rest = rest[n:]
		}
		if inArray && !p.failed() {
			p.problem(line, "invalid JSON: the array is never closed, so the file may be cut short")
		}
	}
}

// withoutNaN makes null of each bare NaN, which Python writes for a missing number.
func withoutNaN(object string) string {
	if !strings.Contains(object, "NaN") {
		return object
	}
	var b strings.Builder
	inString, escaped := false, false
	for i := 0; i < len(object); i++ {
		if !inString && strings.HasPrefix(object[i:], "NaN") {
			b.WriteString("null")
			i += len("NaN") - 1
			continue
		}
		c := object[i]
		inString = inString != (c == '"' && !escaped)
		escaped = c == '\\' && !escaped
		b.WriteByte(c)
	}
	return b.String()
}

func untilNextObject(s string) int {
	if i := strings.Index(s, "\n{"); i >= 0 {
		return i + 1
	}
	return len(s)
}

// objectLength returns the length of the object that begins s, or 0 if it has no end.
func objectLength(s string) int {
	depth, inString := 0, false
	for i := 0; i < len(s) && depth <= maxDepth; i++ {
		switch c := s[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString && c == '\n':
			return 0
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
