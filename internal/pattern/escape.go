package pattern

import (
	"strconv"
	"strings"
	"unicode"
)

const (
	octal       = "01234567"
	decimal     = "0123456789"
	hexadecimal = "0123456789abcdefABCDEF"
	categories  = "dDsSwW"
)

// escape reads what follows a backslash outside brackets.
func (p *parser) escape(start int) *node {
	if c := p.takeAny("AZzbB", 1); c != "" {
		return &node{op: opAssert, flags: p.flags, char: rune(c[0])}
	}
	if c := p.takeAny(categories, 1); c != "" {
		lower := strings.ToLower(c)
		return &node{op: opClass, flags: p.flags, class: &class{categories: lower, negated: c != lower}}
	}
	// Digits name a group, unless they start with 0 or are three octal ones.
	isOctal := p.at("0") || len(p.takeAny(octal, 3)) == 3
	if p.pos = start + 1; !isOctal {
		if group, err := strconv.Atoi(p.takeAny(decimal, 2)); err == nil {
			return p.reference(start, group)
		}
	}
	return &node{op: opChar, flags: p.flags, char: p.escapedChar(start)}
}

// escapedChar reads an escape that stands for one character.
func (p *parser) escapedChar(start int) rune {
	if !p.more() {
		p.fail(start, `nothing follows this backslash; write \\ for the character`)
		return 0
	}
	if digits := p.takeAny(octal, 3); digits != "" {
		return p.codePoint(start, digits, 8, 0o377)
	}
	c := p.next()
	if i := strings.IndexRune("abfnrtv", c); i >= 0 {
		return rune("\a\b\f\n\r\t\v"[i])
	}
	if i := strings.IndexRune("xuU", c); i >= 0 {
		width := 2 << i
		digits := p.takeAny(hexadecimal, width)
		if len(digits) < width {
			p.fail(start, `\%c takes %d hexadecimal digits`, c, width)
		}
		return p.codePoint(start, digits, 16, unicode.MaxRune)
	}
	switch {
	case c == 'N':
		p.fail(start, `\N{...} isn't supported; write the character itself, or \uXXXX`)
	case c <= unicode.MaxASCII && c != '_' && isWord(c):
		p.fail(start, `Python has no escape \%c; write \\ for a backslash`, c)
	}
	return c
}

func (p *parser) codePoint(start int, digits string, base int, limit int64) rune {
	n, err := strconv.ParseInt(digits, base, 64)
	if err != nil || n > limit {
		p.fail(start, "this escape is out of range")
	}
	return rune(n)
}

// class reads the rest of [...]. Python has no [:alpha:]: those are plain members.
func (p *parser) class(start int) *node {
	set := &class{negated: p.take("^")}
	for first := true; first || !p.take("]"); first = false {
		if !p.more() {
			return p.fail(start, `this [ is never closed; write \[ for the character`)
		}
		from := p.pos
		low, category := p.member()
		high := low
		if !p.at("-]") && p.take("-") && p.more() {
			var other string
			if high, other = p.member(); category+other != "" || high < low {
				return p.fail(from, "%s is no range; put the - last to mean the character", p.expr[from:p.pos])
			}
		}
		if category == "" {
			set.ranges = append(set.ranges, runeRange{low, high})
		} else if !strings.Contains(set.categories, category) {
			set.categories += category
		}
	}
	return &node{op: opClass, flags: p.flags, class: set}
}

func (p *parser) member() (c rune, category string) {
	start := p.pos
	if !p.take(`\`) {
		return p.next(), ""
	}
	if category = p.takeAny(categories, 1); category != "" {
		return 0, category
	}
	return p.escapedChar(start), ""
}
