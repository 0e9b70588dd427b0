package pipeline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// input returns the digest of the named input, or zero if there is none.
func (r recipe) input(stage string) Digest {
	if i := slices.IndexFunc(r.Inputs, func(in input) bool { return in.Stage == stage }); i >= 0 {
		return r.Inputs[i].Digest
	}
	return Digest{}
}

func (r recipe) param(name string) (value string, ok bool) {
	if i := slices.IndexFunc(r.Params, func(p Param) bool { return p.Name == name }); i >= 0 {
		return r.Params[i].Value, true
	}
	return "", false
}

// changesSince says in words how r differs from old.
func (r recipe) changesSince(old recipe) (changes []string) {
	for _, p := range r.Params {
		if was, ok := old.param(p.Name); !ok {
			changes = append(changes, fmt.Sprintf("`%s` was set to %s", p.Name, abbreviate(p.Value)))
		} else if was != p.Value {
			changes = append(changes, describeChange(p.Name, was, p.Value))
		}
	}
	for _, p := range old.Params {
		if _, ok := r.param(p.Name); !ok {
			changes = append(changes, fmt.Sprintf("`%s` was removed", p.Name))
		}
	}
	for _, in := range r.Inputs {
		if was := old.input(in.Stage); was == (Digest{}) {
			changes = append(changes, "input "+in.Stage+" was added")
		} else if was != in.Digest {
			changes = append(changes, "input "+in.Stage+" changed")
		}
	}
	for _, in := range old.Inputs {
		if !slices.ContainsFunc(r.Inputs, func(now input) bool { return now.Stage == in.Stage }) {
			changes = append(changes, "input "+abbreviate(in.Stage)+" was removed")
		}
	}
	return changes
}

const shownRunes = 40

func describeChange(name, from, to string) string {
	if strings.HasPrefix(from, hashedValue) || strings.HasPrefix(to, hashedValue) {
		return fmt.Sprintf("`%s` changed", name)
	}
	// Long values are shown from a little before they part.
	a, b := []rune(from), []rune(to)
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if skip := shared - shownRunes/2; skip > 0 && max(len(a), len(b)) > shownRunes {
		from, to = "…"+string(a[skip:]), "…"+string(b[skip:])
	}
	return fmt.Sprintf("`%s` changed from %s to %s", name, abbreviate(from), abbreviate(to))
}

// abbreviate makes a value fit on a line of a terminal.
func abbreviate(value string) string {
	if runes := []rune(value); len(runes) > shownRunes {
		value = string(runes[:shownRunes-1]) + "…"
	}
	if value == "" || strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(value)
	}
	return value
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
