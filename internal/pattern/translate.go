package pattern

import (
	"fmt"
	"strings"
	"unicode"
)

// A placement says where in a text a match may be.
type placement uint8

const (
	anywhere placement = iota
	atStart
	whole
	pastFirst // anywhere after the first character, which is only context
)

// A dialect is what a tree is translated for.
type dialect struct {
	backtracking bool
	asciiText    bool
	place        placement
}

// A translator spells a tree out with no flags left in it.
type translator struct {
	dialect
	strings.Builder
}

func translate(t *tree, d dialect) string {
	w := translator{dialect: d}
	switch {
	case d.place == atStart || d.place == whole:
		w.WriteString(`\A`)
	case d.place == pastFirst && !d.backtracking:
		w.WriteString(`(?s:.)`)
	}
	w.within(plain, t.root, d.place != whole)
	if d.place == whole {
		w.WriteString(`\z`)
	}
	return w.String()
}

func (w *translator) within(opener string, n *node, last bool) {
	w.WriteString(opener)
	w.node(n, last)
	w.WriteByte(')')
}

// node writes n; last says that the match ends where n does.
func (w *translator) node(n *node, last bool) {
	switch n.op {
	case opChar:
		if n.flags&ignoreCase == 0 {
			w.char(n.char)
		} else {
			w.class(&class{ranges: []runeRange{{n.char, n.char}}}, n.flags)
		}
	case opClass:
		w.class(n.class, n.flags)
	case opAssert:
		w.WriteString(w.assertion(n, last))
	case opSequence, opChoice:
		for i, sub := range n.subs {
			if i > 0 && n.op == opChoice {
				w.WriteByte('|')
			}
			w.node(sub, last && n.endsWith(i))
		}
	case opGroup:
		if w.backtracking {
			w.within(n.opener, n.subs[0], last)
		} else {
			w.within(plain, n.subs[0], last)
		}
	case opRepeat:
		w.within(plain, n.subs[0], last && n.endsWith(0))
		w.quantifier(n)
	case opReference:
		if n.flags&ignoreCase == 0 {
			fmt.Fprintf(w, `\k<%d>`, n.group)
		} else {
			fmt.Fprintf(w, `(?i:\k<%d>)`, n.group)
		}
	case opCondition:
		fmt.Fprintf(w, "(?(%d)", n.group)
		w.within(plain, n.subs[0], last)
		w.WriteByte('|')
		w.within(plain, n.subs[1], last)
		w.WriteByte(')')
	}
}

func (w *translator) quantifier(n *node) {
	if n.max == unbounded {
		fmt.Fprintf(w, "{%d,}", n.min)
	} else {
		fmt.Fprintf(w, "{%d,%d}", n.min, n.max)
	}
	if n.lazy {
		w.WriteByte('?')
	}
}

func (w *translator) assertion(n *node, last bool) string {
	switch c := n.char; {
	case c == 'b' || c == 'B':
		return w.boundary(n)
	case (c == '^' || c == '$') && n.flags&multiline != 0:
		return "(?m:" + string(c) + ")"
	case c == '^' || c == 'A':
		return `\A`
	case c == '$' && w.backtracking:
		return `\Z`
	case c == '$' && last:
		// Go can't look ahead at a final newline. This takes it, in the only
		// kind of group that captures, for find to give back.
		return `(\n?)\z`
	}
	return `\z`
}

func (w *translator) boundary(n *node) string {
	if !w.backtracking || w.asciiText {
		return `\` + string(n.char)
	}
	word := `[\p{L}\p{N}_]`
	if n.flags&asciiOnly != 0 {
		word = `[0-9A-Za-z_]`
	}
	if n.char == 'b' {
		return fmt.Sprintf(`(?:(?<=%s)(?!%[1]s)|(?<!%[1]s)(?=%[1]s))`, word)
	}
	return fmt.Sprintf(`(?:(?<=%s)(?=%[1]s)|(?<!%[1]s)(?!%[1]s))`, word)
}

func (w *translator) class(c *class, f flags) {
	ranges := withOtherCases(c.ranges, f)
	properties := ""
	for _, letter := range c.categories {
		if letter == 'w' && !w.asciiText && f&asciiOnly == 0 {
			properties = `\p{L}\p{N}_` // much quicker to compile than its ranges
		} else {
			ranges = append(ranges, categoryRanges(letter, f, w.asciiText)...)
		}
	}
	if len(ranges) == 0 && properties == "" {
		w.WriteString(`(?s:.)`)
		return
	}
	w.WriteByte('[')
	if c.negated {
		w.WriteByte('^')
	}
	w.WriteString(properties)
	for _, r := range merged(ranges) {
		if w.char(r.low); r.high > r.low {
			w.WriteByte('-')
			w.char(r.high)
		}
	}
	w.WriteByte(']')
}

func (w *translator) char(c rune) {
	if c <= unicode.MaxASCII && isWord(c) {
		w.WriteRune(c)
	} else {
		fmt.Fprintf(w, `\x{%x}`, c)
	}
}
