package deps

import (
	"slices"
	"strings"
)

// Keys that stand in a path for what the text doesn't show.
const (
	unseen   = "\x00unseen"   // the table or list that a fragment starts in
	outer    = "\x00outer"    // the JSON object around that one
	computed = "\x00computed" // the arguments of a Python call or subscript
)

// maxPath is deeper than any dependency stands.
const maxPath = 16

// A value is a string, a bare word or the start of a table or list.
type value struct {
	path    []string // the keys that lead to it
	text    string
	quoted  bool
	element bool // it has no key of its own
	line    int
}

func (v value) key() string { return v.path[len(v.path)-1] }

// under reports whether the path starts with the keys of a dotted pattern, in
// which * is any key, and returns the keys after them.
func (v value) under(pattern string) (rest []string, ok bool) {
	rest = v.path
	for key := range strings.SplitSeq(pattern, ".") {
		if len(rest) == 0 || key != rest[0] && key != "*" {
			return nil, false
		}
		rest = rest[1:]
	}
	return rest, true
}

type syntax int

const (
	jsonSyntax syntax = iota
	tomlSyntax
	pythonSyntax
)

type frame struct {
	path   []string
	opener byte
}

// A scanner flattens the brackets, keys and strings that JSON, TOML and Python
// literals share. It accepts any text, starting and ending anywhere.
type scanner struct {
	syntax syntax
	rest   string
	line   int
	frames []frame  // the first is the table, or the top level
	key    []string // waiting for its value
	values []value
}

func scan(text string, kind syntax, whole bool) []value {
	s := &scanner{syntax: kind, rest: text, frames: []frame{{}}}
	if !whole && !strings.HasPrefix(strings.TrimLeft(text, "\r\n"), "{") {
		s.frames[0].path = []string{unseen}
	}
	for s.header(); s.rest != ""; {
		switch c := s.rest[0]; {
		case c == '\n':
			s.advance(1)
			s.header()
		case c == '#' || strings.HasPrefix(s.rest, "//"):
			s.advance(len(s.thisLine()))
		case c == '{' || c == '[' || c == '(':
			s.advance(1)
			s.open(c, s.emit(string(c), false))
		case c == '}' || c == ']' || c == ')':
			s.advance(1)
			s.close()
		default:
			s.item()
		}
	}
	return s.values
}

func (s *scanner) advance(n int) {
	s.line += strings.Count(s.rest[:n], "\n")
	s.rest = s.rest[n:]
}

func (s *scanner) thisLine() string {
	line, _, _ := strings.Cut(s.rest, "\n")
	return line
}

// isHeader tells [a.b] from a list that is alone on its line.
func isHeader(line string) bool {
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(line)
	name := strings.TrimLeft(line, "[ ")
	return strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") && name != "" && isLetter(rune(name[0]))
}

// header takes a TOML table's header, which ends whatever was open.
func (s *scanner) header() {
	if s.syntax != tomlSyntax || !isHeader(s.thisLine()) {
		return
	}
	s.rest = strings.TrimLeft(s.rest, "[ \t")
	path, _ := s.words()
	s.frames, s.key = []frame{{path: path}}, nil
	s.values = append(s.values, value{path: path, text: "{", line: s.line})
	s.advance(len(s.thisLine()))
}

// item takes a key or a scalar, or else one byte.
func (s *scanner) item() {
	line := s.line
	words, quoted := s.words()
	if words == nil {
		s.advance(1)
		return
	}
	switch rest := strings.TrimLeft(s.rest, " \t"); {
	case hasAnyPrefix(rest, "= : +=") && !strings.HasPrefix(rest, "=="):
		// A key can't be in a list, so whatever a hunk's heading opened has ended.
		if s.frames[len(s.frames)-1].opener == '[' {
			s.frames = s.frames[:1]
		}
		s.key = words
	case s.syntax == pythonSyntax && !quoted && hasAnyPrefix(s.rest, "( ["):
		s.advance(1)
		s.open('(', s.argumentsOf(words[0]))
	default:
		s.emit(strings.Join(words, "."), quoted)
		s.values[len(s.values)-1].line = line
	}
}

// argumentsOf returns the path that the arguments of a Python call stand at.
func (s *scanner) argumentsOf(function string) []string {
	switch {
	case function == "setup" || function == "setuptools.setup":
		return s.frames[0].path
	case function == "dict":
		return s.emit("{", false)
	case strings.HasSuffix(function, ".append") || strings.HasSuffix(function, ".extend"):
		return []string{function}
	}
	return []string{computed}
}

// words takes a string or a bare word, or in TOML several joined by dots.
func (s *scanner) words() (words []string, quoted bool) {
	for s.rest != "" {
		if quoted = s.rest[0] == '"' || s.rest[0] == '\''; quoted {
			words = append(words, s.quoted())
		} else if word, rest := cutName(s.rest); word == "" {
			break
		} else if s.rest = rest; s.syntax != tomlSyntax {
			words = append(words, word)
		} else if words = append(words, strings.Split(strings.Trim(word, "."), ".")...); strings.HasSuffix(word, ".") {
			continue
		}
		if s.syntax != tomlSyntax || !strings.HasPrefix(s.rest, ".") {
			break
		}
		s.advance(1)
	}
	return words, quoted
}

// quoted takes a string, escapes and all. One that isn't closed ends with its line.
func (s *scanner) quoted() string {
	quote := s.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.rest, triple) {
		text, _, closed := strings.Cut(s.rest[3:], triple)
		if s.advance(3); !closed {
			return ""
		}
		s.advance(len(text) + 3)
		return text
	}
	end := 1
	for ; end < len(s.rest) && s.rest[end] != quote[0] && s.rest[end] != '\n'; end++ {
		if s.rest[end] == '\\' && end+1 < len(s.rest) && (quote == `"` || s.syntax != tomlSyntax) {
			end++
		}
	}
	text := s.rest[1:end]
	if s.advance(end); strings.HasPrefix(s.rest, quote) {
		s.advance(1)
	}
	return text
}

// emit records a value under the waiting key, and returns its path.
func (s *scanner) emit(text string, quoted bool) []string {
	path := s.frames[len(s.frames)-1].path
	if s.key != nil && len(path) < maxPath {
		path = slices.Concat(path, s.key[:min(len(s.key), maxPath)])
	}
	s.values = append(s.values, value{path: path, text: text, quoted: quoted, element: s.key == nil, line: s.line})
	s.key = nil
	return path
}

func (s *scanner) open(opener byte, path []string) {
	s.frames, s.key = append(s.frames, frame{path, opener}), nil
}

func (s *scanner) close() {
	if s.key = nil; len(s.frames) > 1 {
		s.frames = s.frames[:len(s.frames)-1]
	} else if s.syntax == jsonSyntax {
		s.frames[0].path = []string{outer}
	}
}
