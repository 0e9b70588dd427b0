package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/heed/heed/internal/pattern"
)

// rivals reports whether two scopes overlap without either being the narrower,
// which would make its rule an exception to the other.
func rivals(a, b []string) bool {
	if len(a) == 0 || len(b) == 0 {
		return len(a) == len(b)
	}
	inA, inB := pattern.NewGlobs(a), pattern.NewGlobs(b)
	ofA, ofB := samples(a), samples(b)
	if all(ofA, inB.Match) != all(ofB, inA.Match) {
		return slices.ContainsFunc(ofA, func(name string) bool { return slices.Contains(ofB, name) })
	}
	both := func(name string) bool { return inA.Match(name) && inB.Match(name) }
	for _, x := range ofA {
		for _, y := range ofB {
			if both(x) || both(y) || both(path.Join(path.Dir(x), path.Base(y))) || both(path.Join(path.Dir(y), path.Base(x))) {
				return true
			}
		}
	}
	return false
}

var wildcards = strings.NewReplacer("**/", "", "**", "x", "*", "x", "?", "x", `\`, "")

// samples returns a path for each glob, taking the first of any alternatives.
func samples(globs []string) []string {
	var names []string
	for _, glob := range globs {
		if strings.HasPrefix(glob, "!") {
			continue
		}
		if before, rest, ok := strings.Cut(glob, "{"); ok {
			list, after, _ := strings.Cut(rest, "}")
			first, _, _ := strings.Cut(list, ",")
			glob = before + first + after
		}
		if strings.HasSuffix(glob, "/") {
			glob += "x"
		}
		names = append(names, path.Clean("./"+wildcards.Replace(glob)))
	}
	return names
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !holds(item) })
}
