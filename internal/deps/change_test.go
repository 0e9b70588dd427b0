package deps

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var planted = regexp.MustCompile(`(@scope/|example\.com/)?dep\d+(\.js|\.x|/v2)?`)

func fixtures(t testing.TB) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/manifests.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestDeclared(t *testing.T) {
	for _, f := range fixtures(t) {
		want := planted.FindAllString(string(f.Data), -1)
		for _, text := range []string{string(f.Data), "\ufeff" + strings.ReplaceAll(string(f.Data), "\n", "\r\n")} {
			if got := Declared(f.Name, text); !slices.Equal(got, want) || !IsManifest(f.Name) {
				t.Errorf("%s: got %q, want %q", f.Name, got, want)
			}
		}
	}
	if IsManifest("docs/package.json.md") {
		t.Error("a page is no manifest")
	}
}

// hunkAdding is git's hunk for a change that adds line i.
func hunkAdding(lines []string, i int) Hunk {
	start := max(0, i-3)
	h := Hunk{OldStart: start + 1}
	for _, line := range lines[:start] {
		if isLetter(rune(line[0])) {
			h.Heading = line
		}
	}
	for j := start; j < min(len(lines), i+4); j++ {
		h.Lines = append(h.Lines, Line{' ', lines[j]})
	}
	h.Lines[i-start].Op = '+'
	return h
}

func TestAddingEachLine(t *testing.T) {
	for _, f := range fixtures(t) {
		lines := slices.Collect(strings.Lines(string(f.Data)))
		for i, line := range lines {
			if isHeader(line) || strings.ContainsAny(line[max(0, len(line)-2):], "[{(=") || hasAnyPrefix(strings.TrimSpace(line), "] } )") {
				continue // without it the rest would mean something else
			}
			want := planted.FindAllString(line, -1)
			for _, base := range []string{"", strings.Join(slices.Delete(slices.Clone(lines), i, i+1), "")} {
				if got := Added(f.Name, base, hunkAdding(lines, i)).Added; !slices.Equal(got, want) {
					t.Errorf("%s, adding %q, with base %v: got %q, want %q", f.Name, line, base != "", got, want)
				}
			}
		}
	}
}

func TestBumpsAndMoves(t *testing.T) {
	got := Added("package.json", "",
		Hunk{OldStart: 9, Lines: []Line{{' ', `"a": "^1",`}, {'-', `"b": "^1",`}, {'+', `"b": "^2",`}, {'-', `"c": "^1"`}}},
		Hunk{OldStart: 30, Lines: []Line{{'+', `"c": "^1",`}, {'+', `"d": "^1"`}}})
	if !slices.Equal(got.Added, []string{"d"}) || !slices.Equal(got.Existing, []string{"a", "b", "c"}) {
		t.Errorf("got %+v", got)
	}
}

func TestEdited(t *testing.T) {
	const overrides = `{"overrides": {"a": "1.0.0"}, "dependencies": {"z": "1"}}`
	for _, c := range []struct{ name, base, from, to, want string }{
		{"pyproject.toml", "", `dependencies = []`, "dependencies = [\n  \"requests\",\n]", "requests"},
		{"pyproject.toml", "", `"a_b>=1"`, `"A.b>=2", "rich"`, "rich"},
		{"pyproject.toml", "", `"a",`, "\"a\",\n\"b>=1\",", "b"},
		{"pyproject.toml", "", `"E", "F"`, `"E", "F", "SIM"`, ""},
		{"pyproject.toml", "", "", "[project]\nname = \"me\"\ndependencies = [\"me[a]\", \"b\"]", "b"},
		{"pyproject.toml", "", "\"a\",\n]\n[dependency-groups]", "\"a\",\n\"b\",\n]\n[dependency-groups]", "b"},
		{"pyproject.toml", "", "\"a\",\n]\nclassifiers = [", "\"a\",\n\"b\",\n]\nclassifiers = [", ""},
		{"package.json", "", `"version": "1.0.0"`, `"version": "1.1.0"`, ""},
		{"package.json", "", `"a": "^1"`, "\"a\": \"^1\",\n    \"b\": \"^2\"", "b"},
		{"package.json", "", `"a": "tsc"`, `"a": "tsc", "b": "next"`, ""},
		{"package.json", overrides, `"a": "1.0.0"`, `"a": "1.0.0", "b": "1.0.0"`, ""},
		{"package.json", overrides, `"stale": "^1"`, `"z": "^2", "y": "^1"`, "y"},
		{"requirements.txt", "", "2.31", "2.32", ""},
		{"requirements/base.txt", "", "a==1", "a==1\nb", "b"},
		{"Cargo.toml", "", `version = "0.1.0"`, `version = "0.2.0"`, ""},
	} {
		if got := strings.Join(Edited(c.name, c.base, c.from, c.to).Added, " "); got != c.want {
			t.Errorf("%s, %s to %s: got %q, want %q", c.name, c.from, c.to, got, c.want)
		}
	}
}

func FuzzManifest(f *testing.F) {
	for _, file := range fixtures(f) {
		f.Add(string(file.Data), "npm i a")
	}
	f.Fuzz(func(t *testing.T, text, other string) {
		if in, ok := Install(strings.Split(other, " ")); !ok && in.Names != nil {
			t.Errorf("names without an operation: %+v", in)
		}
		for _, m := range manifests {
			Edited(m.glob, "", other, text)
			if got := Edited(m.glob, "", text, text).Added; got != nil {
				t.Errorf("%s: changing nothing added %q", m.glob, got)
			}
		}
	})
}
