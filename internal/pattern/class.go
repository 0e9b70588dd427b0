package pattern

import (
	"cmp"
	"slices"
	"unicode"
)

// A class is a set of characters.
type class struct {
	ranges     []runeRange
	categories string // letters of \d, \D, \s, \S, \w and \W
	negated    bool
}

type runeRange struct{ low, high rune }

// isWord is Python's \w.
func isWord(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsNumber(c) }

// categoryRanges lists the members of \d, \s, \w or a complement. For a text
// known to be ASCII the list need be right only there, and is far shorter.
func categoryRanges(letter rune, f flags, asciiText bool) []runeRange {
	if unicode.IsUpper(letter) {
		return complement(categoryRanges(unicode.ToLower(letter), f, asciiText))
	}
	narrow := asciiText || f&asciiOnly != 0
	switch {
	case letter == 's' && f&asciiOnly != 0:
		return []runeRange{{'\t', '\r'}, {' ', ' '}}
	case letter == 's':
		return append(tableRanges(unicode.White_Space), runeRange{0x1c, 0x1f})
	case letter == 'd' && narrow:
		return []runeRange{{'0', '9'}}
	case letter == 'd':
		return tableRanges(unicode.Nd)
	case narrow:
		return []runeRange{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	}
	return slices.Concat(tableRanges(unicode.L), tableRanges(unicode.N), []runeRange{{'_', '_'}})
}

func tableRanges(table *unicode.RangeTable) []runeRange {
	var ranges []runeRange
	add := func(low, high, stride rune) {
		if stride == 1 {
			ranges = append(ranges, runeRange{low, high})
			return
		}
		for c := low; c <= high; c += stride {
			ranges = append(ranges, runeRange{c, c})
		}
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return ranges
}

// merged sorts ranges in place and joins those that touch.
func merged(ranges []runeRange) []runeRange {
	slices.SortFunc(ranges, func(a, b runeRange) int { return cmp.Compare(a.low, b.low) })
	out := ranges[:0]
	for _, r := range ranges {
		if last := len(out) - 1; last >= 0 && r.low <= out[last].high+1 {
			out[last].high = max(out[last].high, r.high)
		} else {
			out = append(out, r)
		}
	}
	return out
}

func complement(ranges []runeRange) []runeRange {
	var out []runeRange
	next := rune(0)
	for _, r := range merged(ranges) {
		if r.low > next {
			out = append(out, runeRange{next, r.low - 1})
		}
		next = r.high + 1
	}
	if next <= unicode.MaxRune {
		out = append(out, runeRange{next, unicode.MaxRune})
	}
	return out
}

// withOtherCases returns a copy of the ranges, with each letter's other cases
// if the flags ask. The two engines fold differently, so neither is left to.
func withOtherCases(ranges []runeRange, f flags) []runeRange {
	out := slices.Clone(ranges)
	if f&ignoreCase == 0 {
		return out
	}
	limit := rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	if f&asciiOnly != 0 {
		limit = unicode.MaxASCII
	}
	for _, r := range merged(slices.Clone(ranges)) {
		for c := r.low; c <= min(r.high, limit); c++ {
			for _, other := range otherCases(c) {
				if other <= limit {
					out = append(out, runeRange{other, other})
				}
			}
		}
	}
	return out
}

func otherCases(c rune) []rune {
	if c == 'i' || c == 'I' || c == 'İ' || c == 'ı' { // all one letter to Python
		return []rune("iIİı")
	}
	var others []rune
	for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
		others = append(others, other)
	}
	return others
}
