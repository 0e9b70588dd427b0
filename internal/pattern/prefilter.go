package pattern

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A prefilter lists what any text with a match must contain: one literal of
// each clause. It rules most texts out before anything is compiled.
type prefilter []clause

type clause []literal

type literal struct {
	text    string
	anyCase bool   // text is lower-case ASCII, and is sought in the lowered text
	letters string // the longest run of ASCII letters, unless anyCase
}

func exactly(text string) literal {
	l := literal{text: text}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }) {
		if len(run) > len(l.letters) {
			l.letters = run
		}
	}
	return l
}

// maxClauses bounds the passes over a text; the longest literals are kept.
const maxClauses = 3

func (f prefilter) admits(text string) bool {
	lowered := ""
clauses:
	for _, c := range f {
		for _, l := range c {
			searched := text
			if l.anyCase {
				if lowered == "" {
					lowered = strings.Map(towardsASCII, text)
				}
				searched = lowered
			}
			if strings.Contains(searched, l.text) {
				continue clauses
			}
		}
		return false
	}
	return true
}

// towardsASCII lowers a letter, and knows the two others that fold to ASCII.
func towardsASCII(c rune) rune {
	switch c {
	case 'ı':
		return 'i'
	case 'ſ':
		return 's'
	}
	return unicode.ToLower(c)
}

// requiredBy returns a node's clauses, the most selective first.
func requiredBy(n *node) prefilter {
	switch {
	case n.op == opSequence:
		return requiredByAll(n.subs)
	case n.op == opChar && n.isLiteral():
		return requiredByAll([]*node{n})
	case n.op == opChoice:
		var either clause
		for _, branch := range n.subs {
			f := requiredBy(branch)
			if len(f) == 0 {
				return nil
			}
			either = append(either, f[0]...)
		}
		return prefilter{either}
	case n.op == opRepeat && n.min > 0, n.op == opGroup && n.opener != notAhead && n.opener != notBehind:
		return requiredBy(n.subs[0])
	}
	return nil
}

func requiredByAll(items []*node) prefilter {
	var f prefilter
	for len(items) > 0 {
		var run []byte
		anyCase := items[0].flags&ignoreCase != 0
		for len(items) > 0 && items[0].isLiteral() && (items[0].flags&ignoreCase != 0) == anyCase {
			run, items = utf8.AppendRune(run, items[0].char), items[1:]
		}
		switch {
		case run == nil:
			f, items = append(f, requiredBy(items[0])...), items[1:]
		case anyCase:
			f = append(f, clause{{text: strings.ToLower(string(run)), anyCase: true}})
		default:
			f = append(f, clause{exactly(string(run))})
		}
	}
	slices.SortStableFunc(f, func(a, b clause) int { return b.shortest() - a.shortest() })
	return f[:min(len(f), maxClauses)]
}

// isLiteral excludes U+FFFD, which also matches any byte that isn't UTF-8.
func (n *node) isLiteral() bool {
	return n.op == opChar && (n.char <= unicode.MaxASCII || n.flags&ignoreCase == 0 && n.char != utf8.RuneError)
}

func (c clause) shortest() int {
	return len(slices.MinFunc(c, func(a, b literal) int { return len(a.text) - len(b.text) }).text)
}
