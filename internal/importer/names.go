package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/heed/heed/internal/suggest"
)

// A policy says what becomes of a name that is not declared.
type policy int

const (
	closed  policy = iota // it is an error
	guarded               // it is new, unless it looks like a misspelling
	open                  // it is new
)

// A vocabulary is the names that one column may hold.
type vocabulary struct {
	column
	policy   policy
	declared []string
	aliases  map[string]string // other names for declared ones
	names    []string          // the declared ones, then those that the file brought
	folded   map[string]int    // indexes names
	written  map[string]int    // indexes names by each spelling met so far
}

// An undeclaredName is a phase or a level that the plan doesn't have.
type undeclaredName struct {
	column, name string
	line         int
}

func newVocabulary(c column, p policy, declared []string, aliases map[string]string) *vocabulary {
	v := &vocabulary{
		column: c, policy: p, declared: declared, aliases: aliases, names: slices.Clone(declared),
		folded: map[string]int{}, written: map[string]int{},
	}
	for i, name := range slices.Backward(declared) {
		v.written[name], v.folded[fold(name)] = i, i
	}
	for alias, name := range aliases {
		if _, taken := v.folded[fold(alias)]; !taken && slices.Contains(declared, name) {
			v.folded[fold(alias)] = v.written[name]
		}
	}
	return v
}

// fold makes names equal that differ only in case, dashes, underscores and
// spaces. A separator between digits stays, since 1-11 is not 11-1.
func fold(name string) string {
	var b strings.Builder
	var last rune
	separated := false
	for _, r := range name {
		if r == '_' || unicode.IsSpace(r) || unicode.In(r, unicode.Pd, unicode.Cf) {
			separated = true
			continue
		}
		if separated && unicode.IsDigit(r) && (last == 0 || unicode.IsDigit(last)) {
			b.WriteByte('-')
		}
		b.WriteRune(unicode.ToLower(r))
		last, separated = r, false
	}
	return b.String()
}

// name returns the index in v.names of the current row's name, or rejects the
// row and returns -1.
func (r *reader) name(v *vocabulary) int {
	s := r.field(v.column)
	if i, ok := v.written[s]; ok {
		return i
	}
	// "none" is too likely a level to stand for a missing one.
	if _, known := v.folded[fold(s)]; s == "" || !known && isBlank(s) && !strings.EqualFold(s, "none") {
		r.rejectBlank(v.column)
		return -1
	}
	name := r.intern(v.column, s)
	if name == "" {
		return -1
	}
	i, ok := v.folded[fold(name)]
	if !ok {
		if !r.admit(v, name) {
			return -1
		}
		i = len(v.names)
		v.names, v.folded[fold(name)] = append(v.names, name), i
		r.file.undeclared = append(r.file.undeclared, undeclaredName{v.name, name, r.line})
	}
	v.written[strings.Clone(s)] = i
	return i
}

// admit reports whether an undeclared name may join v, and rejects the row if not.
func (r *reader) admit(v *vocabulary, name string) bool {
	switch v.policy {
	case closed:
		r.reject("unknown %s %s: %s", v.name, quote(name), suggest.Hint(name, v.declared))
		return false
	case guarded:
		options := slices.Clone(v.declared)
		for _, alias := range slices.Sorted(maps.Keys(v.aliases)) {
			if slices.Contains(v.declared, v.aliases[alias]) {
				options = append(options, alias)
			}
		}
		if meant, ok := suggest.Closest(name, options); ok {
			r.reject("unknown %s %s: did you mean %q? If it is new, declare it in study.yaml", v.name, quote(name), meant)
			return false
		}
	}
	return true
}

// noteUndeclared tells the user which names the file brought to v.
func (r *reader) noteUndeclared(v *vocabulary) {
	brought := slices.Sorted(slices.Values(v.names[len(v.declared):]))
	switch {
	case len(brought) == 0:
	case v.policy == guarded:
		r.note("%s %s: not in the plan; the runs are imported, but no contrast uses them", v.name, quoteSome(brought))
	default:
		hint := ""
		for _, name := range slices.Backward(brought) {
			if meant, ok := suggest.Closest(name, v.declared); ok {
				hint = fmt.Sprintf(" (by %s, did you mean %q?)", quote(name), meant)
			}
		}
		r.note("%s %s: not in the plan; imported as new%s", v.name, quoteSome(brought), hint)
	}
}

func stringsOf[T ~string](values []T) []string {
	s := make([]string, len(values))
	for i, v := range values {
		s[i] = string(v)
	}
	return s
}
