package shell

import "strings"

// A token is a piece of Python or JavaScript.
type token struct {
	kind tokenKind
	text string
}

type tokenKind uint8

const (
	punctuation tokenKind = iota // includes the end of a line
	identifier                   // includes numbers and keywords
	plainString                  // text is the decoded string
	template                     // an f-string or template literal, with its {fields} still in it
)

func isNamePart(b byte) bool {
	return isLetter(b) || b >= '0' && b <= '9' || b == '_' || b == '$' || b >= 0x80
}

// tokenise drops comments and white space. It accepts any text.
func tokenise(src string, python bool) []token {
	tokens := make([]token, 0, min(len(src)/4, 1<<10))
	comment := "//"
	if python {
		comment = "#"
	}
	for src != "" {
		n := 1
		switch c := src[0]; {
		case c == ' ' || c == '\t' || c == '\r':
		case c == '\\' && strings.HasPrefix(src, "\\\n"):
			n = 2
		case c == comment[0] && strings.HasPrefix(src, comment):
			line, _, _ := strings.Cut(src, "\n")
			n = len(line)
		case !python && strings.HasPrefix(src, "/*"):
			body, _, _ := strings.Cut(src, "*/")
			n = min(len(body)+2, len(src))
		case !python && c == '/' && expectsOperand(tokens):
			_, n = delimited(src, "/")
			tokens = append(tokens, token{plainString, unknown})
		case c == '"' || c == '\'' || c == '`':
			prefix := ""
			if last := len(tokens) - 1; python && last >= 0 && tokens[last].kind == identifier && set("r b f u rb br rf fr").has(tokens[last].text) {
				prefix, tokens = tokens[last].text, tokens[:last]
			}
			var t token
			t, n = stringToken(src, prefix, python)
			tokens = append(tokens, t)
		case isNamePart(c):
			for n < len(src) && isNamePart(src[n]) {
				n++
			}
			tokens = append(tokens, token{identifier, src[:n]})
		default:
			if len(src) > 1 && (src[1] == '=' && strings.IndexByte("=!<>+-*/", c) >= 0 || src[:2] == "=>") {
				n = 2
			}
			tokens = append(tokens, token{punctuation, src[:n]})
		}
		src = src[n:]
	}
	return tokens
}

// expectsOperand tells a regular expression's "/" from a division's.
func expectsOperand(tokens []token) bool {
	last := len(tokens) - 1
	return last < 0 || tokens[last].kind == punctuation && !set(") ]").has(tokens[last].text)
}

func stringToken(src, prefix string, python bool) (t token, size int) {
	mark := src[:1]
	if python && len(src) >= 3 && src[1] == src[0] && src[2] == src[0] {
		mark = src[:3]
	}
	t.kind = plainString
	if t.text, size = delimited(src, mark); !strings.Contains(prefix, "r") {
		t.text = unescape(t.text)
	}
	if mark == "`" || strings.Contains(prefix, "f") {
		t.kind = template
	}
	return t, size
}

// delimited returns the text between a pair of marks. A string that can't span lines ends with its line.
func delimited(src, mark string) (body string, size int) {
	for i := len(mark); i < len(src); i++ {
		switch {
		case src[i] == '\\':
			i++
		case src[i] == mark[0] && strings.HasPrefix(src[i:], mark):
			return src[len(mark):i], i + len(mark)
		case src[i] == '\n' && len(mark) == 1 && mark != "`":
			return src[1:i], i
		}
	}
	return src[len(mark):], len(src)
}
