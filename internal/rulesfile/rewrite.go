package rulesfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/textfile"
)

// Rewrite changes a file that parses as old into one that parses as rules. It
// writes only the values that differ, so comments, layout and obey's keys stay.
// A file that can't be patched line by line, such as JSON, is written afresh under its comments.
func Rewrite(name string, content []byte, old, rules *data.Rules) ([]byte, error) {
	was, want := Marshal(old), Marshal(rules)
	if bytes.Equal(was, want) {
		return content, nil
	}
	if kindOf(content) == designKind {
		return nil, textfile.Errorf(name, 0, "this is a study's design, which heed doesn't write; name a rules file")
	}
	text, err := textfile.Decode(name, content)
	if err != nil {
		return nil, err
	}
	have := linesOf(text)
	patched := patchMapping(have, linesOf(was), linesOf(want), func(key string, have, was, want []string) []string {
		if key == "rules" {
			return patchRules(have, was, want, old.Rules, rules.Rules)
		}
		return patchValue(key, have, was, want)
	})
	ending := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		ending = "\r\n"
	}
	out := []byte(strings.Join(patched, ending) + ending)
	if got, err := Parse(name, out); err == nil && bytes.Equal(Marshal(got), want) {
		return out, nil
	}
	out = []byte(strings.Join(replace(have, linesOf(want)), ending) + ending)
	_, err = Parse(name, out)
	return out, err
}

func linesOf(text []byte) []string {
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

// An entry is a mapping's key with its value, or a list's item, and the comments and blank lines above it.
type entry struct{ above, body []string }

func (e entry) key() string {
	key, _, _ := strings.Cut(e.body[0], ":")
	return strings.ToLower(strings.Trim(key, `"' `))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isFiller(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#' || line == "---" || line == "..."
}

func isItem(line string) bool { return strings.HasPrefix(strings.TrimSpace(line)+" ", "- ") }

// entriesOf splits a block mapping or list. What follows the last entry is the tail.
func entriesOf(lines []string) (entries []entry, tail []string) {
	margin, list := -1, false
	for _, line := range lines {
		if margin < 0 && !isFiller(line) {
			margin, list = indentOf(line), isItem(line)
		}
		switch inside := margin >= 0 && indentOf(line) > margin && strings.TrimSpace(line) != ""; {
		case isFiller(line) && !inside:
			tail = append(tail, line)
		case !inside && isItem(line) == list:
			entries, tail = append(entries, entry{tail, []string{line}}), nil
		default:
			last := &entries[len(entries)-1]
			last.body, tail = append(append(last.body, tail...), line), nil
		}
	}
	return entries, tail
}

// In the patch functions, have are the file's lines, was is what they mean as
// [Marshal] writes it, and want is what they should mean.
type patcher func(key string, have, was, want []string) []string

func patchMapping(have, was, want []string, patch patcher) []string {
	bodies := func(entries []entry) map[string][]string {
		byKey := map[string][]string{}
		for _, e := range entries {
			byKey[e.key()] = e.body
		}
		return byKey
	}
	entries, tail := entriesOf(have)
	wasEntries, _ := entriesOf(was)
	wantEntries, _ := entriesOf(want)
	if len(entries) == 0 || strings.HasPrefix(entries[0].key(), "{") {
		return replace(have, want)
	}
	present, before, after := bodies(entries), bodies(wasEntries), bodies(wantEntries)
	var out []string
	for _, e := range entries {
		out = append(out, e.above...)
		switch key := e.key(); {
		case slices.Equal(before[key], after[key]):
			out = append(out, e.body...)
		case before[key] == nil || after[key] == nil:
			out = append(out, replace(e.body, after[key])...)
		default:
			out = append(out, patch(key, e.body, before[key], after[key])...)
		}
	}
	for _, e := range wantEntries {
		if key := e.key(); present[key] == nil && !slices.Equal(before[key], e.body) {
			out = append(out, shift(e.body, indentOf(entries[0].body[0]))...)
		}
	}
	return append(out, tail...)
}

// patchValue patches a key's value: key by key if it is a block mapping, and otherwise whole.
func patchValue(_ string, have, was, want []string) []string {
	if isBlock(have, false) && isBlock(was, false) && isBlock(want, false) {
		return append(have[:1:1], patchMapping(have[1:], was[1:], want[1:], patchValue)...)
	}
	return replace(have, want)
}

// isBlock reports whether a key's value is a list, or else a mapping, that starts on a later line.
func isBlock(lines []string, list bool) bool {
	_, value, _ := strings.Cut(lines[0], ":")
	first := slices.IndexFunc(lines[1:], func(line string) bool { return !isFiller(line) })
	return isFiller(value) && first >= 0 && isItem(lines[1+first]) == list
}

func patchRules(have, was, want []string, old, rules []data.Rule) []string {
	if !isBlock(have, true) || len(rules) == 0 {
		return replace(have, want)
	}
	items, tail := entriesOf(have[1:])
	before, _ := entriesOf(was[1:])
	after, _ := entriesOf(want[1:])
	if len(items) != len(old) || len(before) != len(old) || len(after) != len(rules) {
		return replace(have, want)
	}
	place, stays := map[string]int{}, map[string]bool{}
	for _, r := range rules {
		stays[r.ID] = true
	}
	// The comments of a removed rule go to the next one.
	var orphans []string
	for i, r := range old {
		if stays[r.ID] {
			place[r.ID], items[i].above, orphans = i, append(orphans, items[i].above...), nil
		} else {
			orphans = append(orphans, replace(slices.Concat(items[i].above, items[i].body), nil)...)
		}
	}
	out, margin := have[:1:1], indentOf(items[0].body[0])
	for j, r := range rules {
		if i, known := place[r.ID]; known {
			out = append(append(out, items[i].above...), patchItem(items[i].body, before[i].body, after[j].body)...)
		} else {
			out = append(append(out, after[j].above...), shift(after[j].body, margin)...)
		}
	}
	return slices.Concat(out, orphans, tail)
}

func patchItem(have, was, want []string) []string {
	if slices.Equal(was, want) {
		return have
	}
	if strings.HasPrefix(strings.TrimLeft(have[0], " -"), "{") {
		return replace(have, want)
	}
	undash := func(lines []string) []string {
		return append([]string{strings.Replace(lines[0], "-", " ", 1)}, lines[1:]...)
	}
	out := patchMapping(undash(have), undash(was), undash(want), patchValue)
	if first, at := slices.IndexFunc(out, func(line string) bool { return !isFiller(line) }), indentOf(have[0]); indentOf(out[first]) > at+1 {
		out[first] = out[first][:at] + "-" + out[first][at+1:]
	}
	return out
}

// replace returns want in the place of have, below the comments that have held.
func replace(have, want []string) []string {
	margin := 0
	if first := slices.IndexFunc(have, func(line string) bool { return !isFiller(line) }); first >= 0 {
		margin = indentOf(have[first])
	}
	var out []string
	if text := strings.Join(have, "\n"); strings.Contains(text, "#") {
		for _, t := range lexer.Tokenize(text + "\n") {
			if t.Type == token.CommentType {
				out = append(out, strings.Repeat(" ", margin)+"#"+t.Value)
			}
		}
	}
	return append(out, shift(want, margin)...)
}

// shift indents lines so that the first, which is the least indented, starts at the margin.
func shift(lines []string, margin int) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		if line != "" {
			out[i] = strings.Repeat(" ", margin) + line[min(indentOf(lines[0]), indentOf(line)):]
		}
	}
	return out
}
