package pattern

import (
	"strings"
	"testing"
)

func TestGlobs(t *testing.T) {
	for _, c := range []struct{ globs, match, miss, holds, lacks string }{
		{"", "", "a .", "", "a ."},
		{"*.py", "a.py x/y/.a.py ./a.py", "a.pyc /tmp/a.py ../a.py x/../../a.py", ".", "x .."},
		{"**", "a a/b .git/x", "/a ../a", ". a", "/tmp"},
		{"dist/", "dist dist/a x/dist/a/b", "dists/a", "dist x/dist dist/a", "x"},
		{"src/generated/**", "src/generated src/generated/.a/b", "x/src/generated/a src/generated2", "src src/ src/generated/v1 .", "src/other x /src"},
		{"a/b/", "a/b/c", "x/a/b/c", "a", "b"},
		{"/Makefile ./LICENSE", "Makefile LICENSE", "x/Makefile x/LICENSE /Makefile", ".", "x"},
		{"./dist/", "dist/a", "x/dist/a", "dist", "x/dist"},
		{"src/**/*.py", "src/a.py src/x/y/a.py", "src a.py", "src", "src/__pycache__"},
		{"src/**.py", "src/a.py src/x/a.py", "a.py", "src", "x"},
		{"src/*", "src/a", "src src/a/b", "src", "src/a"},
		{"**/gen/*.ts", "gen/a.ts x/gen/a.ts", "gen/x/a.ts", "gen x/gen", "x"},
		{"pkg/*/dist/** */x", "pkg/a/dist/b", "pkg/dist/b", "pkg pkg/a", "pkg/a/src build"},
		{"v?.[0-9] [!a]z", "v1.2 bz", "v1.x az", "", ""},
		{"{*.{ts,tsx},docs/a}", "x/a.tsx docs/a", "a.js x/docs/a", "docs", "x"},
		{`{{name}}/* app/\[id\]/*`, "{{name}}/a app/[id]/a", "name/a app/i/a", "", ""},
		{"src/** !src/tmp/** src/tmp/keep", "src/a src/tmp/keep", "src/tmp/a b", "src src/tmp", "src/tmp/x"},
		{"!*.md", "a.go", "a.md /a.go", "x", "/x"},
		{"//etc/** ../other/**", "/etc/hosts ../other/a", "etc/hosts other/a", "/etc", "etc ."},
	} {
		g := NewGlobs(strings.Fields(c.globs))
		if err := g.Err(); err != nil {
			t.Error(err)
		}
		expect := func(method string, f func(string) bool, paths string, want bool) {
			for _, name := range strings.Fields(paths) {
				if f(name) != want {
					t.Errorf("%s: %s(%q) isn't %v", c.globs, method, name, want)
				}
			}
		}
		expect("Match", g.Match, c.match, true)
		expect("Match", g.Match, c.miss, false)
		expect("MayHold", g.MayHold, c.holds, true)
		expect("MayHold", g.MayHold, c.lacks, false)
	}
}

func TestInvalidGlobs(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "it is empty",
		"!":                         "it is empty",
		"src/[a":                    "a [ is never closed",
		`src\generated\**`:          "separate folders with /",
		strings.Repeat("{a,b}", 40): "more than 1024 alternatives",
		strings.Repeat("a", 5000):   "limit of 4 KB",
	} {
		if err := NewGlobs([]string{"ok", text}).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}
