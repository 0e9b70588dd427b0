// Package suggest finds the name that someone meant to type.
package suggest

import (
	"fmt"
	"strings"
	"unicode"
)

// Closest returns the option of which word is most likely a misspelling, and
// whether there is one. Case and separators don't count. Beyond them it allows
// one slip, or two in words of eight letters or more. The first option wins a tie.
func Closest(word string, options []string) (string, bool) {
	const tooFar = 3
	w := letters(word)
	best, least := "", tooFar
	for _, option := range options {
		o := letters(option)
		allowed := slips(max(len(w), len(o)))
		if len(w) > len(o)+allowed || len(o) > len(w)+allowed {
			continue
		}
		if d := distance(w, o); d <= allowed && d < least {
			best, least = option, d
		}
	}
	return best, least < tooFar
}

// Hint returns the end of a message about an unknown word: `did you mean "x"?`
// or else `expected one of a, b, c`.
func Hint(word string, options []string) string {
	if option, ok := Closest(word, options); ok {
		return fmt.Sprintf("did you mean %q?", option)
	}
	switch len(options) {
	case 0:
		return "none is defined"
	case 1:
		return "expected " + options[0]
	}
	return "expected one of " + strings.Join(options, ", ")
}

// slips is how many edits leave a word of n letters recognisable.
func slips(n int) int {
	switch {
	case n < 3:
		return 0
	case n < 8:
		return 1
	}
	return 2
}

// letters returns s in lower case, without separators.
func letters(s string) []rune {
	return []rune(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("-_.", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s))
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b: the optimal string alignment distance.
func distance(a, b []rune) int {
	older, prev, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range prev {
		prev[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			d := prev[j]
			if a[i] != b[j] {
				d = 1 + min(d, prev[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				d = min(d, older[j-1]+1)
			}
			row[j+1] = d
		}
		older, prev, row = prev, row, older
	}
	return prev[len(b)]
}
