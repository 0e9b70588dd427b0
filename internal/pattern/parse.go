package pattern

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxExprBytes = 64 << 10
	maxNesting   = 100
)

// A parser reads Python's syntax. After its first error it sees no more input.
type parser struct {
	expr   string
	pos    int
	flags  flags
	depth  int
	groups []string // the name, or "", of each group so far
	open   []int    // groups not yet closed
	wanted int      // the highest group that a condition names
	err    error
}

func parse(expr string, initial flags) (*tree, error) {
	if len(expr) > maxExprBytes {
		return nil, fmt.Errorf("not a usable regular expression: longer than the limit of %d KB", maxExprBytes>>10)
	}
	p := &parser{expr: expr, flags: initial}
	root := p.choice()
	if p.more() {
		p.fail(p.pos, `this ) closes nothing; write \) for the character`)
	}
	if p.wanted > len(p.groups) {
		p.fail(0, "there is no group %d", p.wanted)
	}
	if p.err != nil {
		return nil, p.err
	}
	return newTree(root), nil
}

func (p *parser) fail(at int, format string, args ...any) *node {
	if p.err == nil {
		p.err = fmt.Errorf("not a valid regular expression: at character %d, %s",
			utf8.RuneCountInString(p.expr[:at])+1, fmt.Sprintf(format, args...))
	}
	p.pos = len(p.expr)
	return &node{op: opSequence}
}

func (p *parser) more() bool { return p.pos < len(p.expr) }

func (p *parser) at(prefix string) bool { return strings.HasPrefix(p.expr[p.pos:], prefix) }

func (p *parser) take(prefix string) bool {
	if !p.at(prefix) {
		return false
	}
	p.pos += len(prefix)
	return true
}

// takeAny takes up to limit characters of a set.
func (p *parser) takeAny(set string, limit int) string {
	start := p.pos
	for p.more() && p.pos-start < limit && strings.IndexByte(set, p.expr[p.pos]) >= 0 {
		p.pos++
	}
	return p.expr[start:p.pos]
}

// takeThrough returns what comes before end, and takes both.
func (p *parser) takeThrough(end string) string {
	text, _, ok := strings.Cut(p.expr[p.pos:], end)
	if !ok {
		p.fail(p.pos, "a closing %s is missing", end)
		return ""
	}
	p.pos += len(text) + len(end)
	return text
}

func (p *parser) next() rune {
	c, size := utf8.DecodeRuneInString(p.expr[p.pos:])
	p.pos += size
	return c
}

func (p *parser) choice() *node {
	branches := []*node{p.sequence(p.depth == 0)}
	for p.take("|") {
		branches = append(branches, p.sequence(false))
	}
	if len(branches) == 1 {
		return branches[0]
	}
	return &node{op: opChoice, subs: branches}
}

// sequence reads one branch. Only the first of all may start with global flags.
func (p *parser) sequence(first bool) *node {
	var items []*node
	repeatable := false
	for p.skipComments(); p.more() && !p.at("|") && !p.at(")"); p.skipComments() {
		start := p.pos
		if least, most, ok := p.counts(); ok {
			if !repeatable {
				return p.fail(start, `%s has nothing to repeat; write .* for any text, or \%c for the character`, p.expr[start:p.pos], p.expr[start])
			}
			items[len(items)-1], repeatable = p.repeat(items[len(items)-1], least, most), false
		} else if item := p.atom(); item != nil {
			items, repeatable = append(items, item), item.op != opAssert
		} else if !first || len(items) > 0 {
			return p.fail(start, "flags for the whole expression must come first; write (?i:...) for a part")
		}
	}
	return &node{op: opSequence, subs: items}
}

func (p *parser) skipComments() {
	for p.more() {
		switch {
		case p.take("(?#"):
			p.takeThrough(")")
		case p.flags&verbose == 0:
			return
		case p.take("#"):
			for p.more() && !p.take("\n") {
				p.take(`\`)
				p.next()
			}
		case p.takeAny(" \t\n\r\v\f", math.MaxInt) == "":
			return
		}
	}
}

// counts takes a quantifier, if one is next. A brace that starts none is literal.
func (p *parser) counts() (least, most int, ok bool) {
	start := p.pos
	switch {
	case p.take("*"):
		return 0, unbounded, true
	case p.take("+"):
		return 1, unbounded, true
	case p.take("?"):
		return 0, 1, true
	case p.at("{}") || !p.take("{"):
		return 0, 0, false
	}
	low := p.takeAny(decimal, math.MaxInt)
	high := low
	if p.take(",") {
		high = p.takeAny(decimal, math.MaxInt)
	}
	if !p.take("}") {
		p.pos = start
		return 0, 0, false
	}
	count := func(digits string, absent int) int {
		if digits == "" {
			return absent
		}
		n, err := strconv.ParseInt(digits, 10, 31)
		if err != nil {
			p.fail(start, "the count %s is too large", digits)
		}
		return int(n)
	}
	if least, most = count(low, 0), count(high, unbounded); most != unbounded && most < least {
		p.fail(start, "the least count is above the greatest")
	}
	return least, most, true
}

func (p *parser) repeat(item *node, least, most int) *node {
	n := &node{op: opRepeat, subs: []*node{item}, min: least, max: most, lazy: p.take("?")}
	if !n.lazy && p.take("+") {
		return &node{op: opGroup, opener: atomic, subs: []*node{n}}
	}
	return n
}

// atom returns nil for flags that apply to the whole expression.
func (p *parser) atom() *node {
	start := p.pos
	switch c := p.next(); c {
	case '(':
		return p.group(start)
	case '[':
		return p.class(start)
	case '\\':
		return p.escape(start)
	case '^', '$':
		return &node{op: opAssert, flags: p.flags, char: c}
	case '.':
		dot := &class{negated: true}
		if p.flags&dotAll == 0 {
			dot.ranges = []runeRange{{'\n', '\n'}}
		}
		return &node{op: opClass, class: dot}
	default:
		return &node{op: opChar, flags: p.flags, char: c}
	}
}

func (p *parser) group(start int) *node {
	switch {
	case !p.at("?"):
		return p.capture(start, "")
	case p.take("?P<"):
		name := p.takeThrough(">")
		if !isIdentifier(name) || slices.Contains(p.groups, name) {
			return p.fail(start, "the group's name %q must be a word that no other group has", name)
		}
		return p.capture(start, name)
	case p.take("?P="):
		return p.reference(start, p.named(start, p.takeThrough(")")))
	case p.take("?("):
		return p.condition(start)
	}
	for _, opener := range [...]string{plain, atomic, ahead, notAhead, behind, notBehind} {
		if p.take(opener[1:]) {
			return p.body(start, opener)
		}
	}
	if p.at("?<") {
		return p.fail(start, "a named group is written (?P<name>...)")
	}
	p.take("?")
	return p.flagged(start)
}

func (p *parser) body(start int, opener string) *node {
	if p.depth++; p.depth > maxNesting {
		return p.fail(start, "groups are nested more than %d deep", maxNesting)
	}
	inside := p.choice()
	p.depth--
	if !p.take(")") {
		return p.fail(start, `this ( is never closed; write \( for the character`)
	}
	return &node{op: opGroup, opener: opener, subs: []*node{inside}}
}

func (p *parser) capture(start int, name string) *node {
	p.groups = append(p.groups, name)
	p.open = append(p.open, len(p.groups))
	defer func() { p.open = p.open[:len(p.open)-1] }()
	return p.body(start, capture)
}

func (p *parser) named(start int, name string) int {
	i := slices.Index(p.groups, name)
	if i < 0 || name == "" {
		p.fail(start, "no earlier group is named %q", name)
	}
	return i + 1
}

func (p *parser) reference(start, group int) *node {
	if group > len(p.groups) || slices.Contains(p.open, group) {
		return p.fail(start, "group %d doesn't end before this reference to it", group)
	}
	return &node{op: opReference, flags: p.flags, group: group}
}

func (p *parser) condition(start int) *node {
	name := p.takeThrough(")")
	group, err := strconv.Atoi(name)
	if err != nil || group < 1 {
		group = p.named(start, name)
	}
	p.wanted = max(p.wanted, group)
	body := p.body(start, plain)
	if p.err != nil {
		return body
	}
	switch inside := body.subs[0]; {
	case inside.op != opChoice:
		return &node{op: opCondition, group: group, subs: []*node{inside, {op: opSequence}}}
	case len(inside.subs) == 2:
		return &node{op: opCondition, group: group, subs: inside.subs}
	}
	return p.fail(start, "a condition has at most two branches")
}

// flagged reads the rest of (?flags) or (?on-off:...).
func (p *parser) flagged(start int) *node {
	outer := p.flags
	on, off := p.takeAny("imsxau", math.MaxInt), ""
	if on != "" && p.take(")") {
		p.flags = p.flags.with(on, "")
		return nil
	}
	if p.take("-") {
		off = p.takeAny("imsx", math.MaxInt)
	}
	if on+off == "" || !p.take(":") {
		return p.fail(start, "Python has no such group or flag; its flags are a, i, m, s, u and x")
	}
	p.flags = p.flags.with(on, off)
	defer func() { p.flags = outer }()
	return p.body(start, plain)
}

func (f flags) with(on, off string) flags {
	if strings.Contains(on, "u") {
		f &^= asciiOnly
	}
	for bit, letter := range "imsxa" { // in the order of the constants
		if strings.ContainsRune(on, letter) {
			f |= 1 << bit
		}
		if strings.ContainsRune(off, letter) {
			f &^= 1 << bit
		}
	}
	return f
}

func isIdentifier(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return name != "" && !unicode.IsDigit(first) && !strings.ContainsFunc(name, func(c rune) bool { return !isWord(c) })
}
