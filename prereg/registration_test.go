package prereg

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/heed/heed/data"
)

// The digest is of the stored text, whatever fields the structs come to have.
func TestDigestIsOfTheCanonicalForm(t *testing.T) {
	stored := func(plan string) []byte {
		digest := sha256.Sum256([]byte(`{"design":{"plan":` + plan + `},"version":1}`))
		return fmt.Appendf(nil, "{\r\n \"version\": 1, \"digest\": \"%x\",\r\n \"design\": {\"plan\": %s}}", digest, plan)
	}
	old := stored(`{"analysis":{"seed":18446744073709551615},"title":"a < b"}`)
	if r, err := ParseRegistration("r.json", old); err != nil || r.Design.Plan.Analysis.Seed != 1<<64-1 {
		t.Errorf("got %v, %v", r, err)
	}
	for want, content := range map[string][]byte{
		"so it was edited":           bytes.Replace(old, []byte("615"), []byte("614"), 1),
		"is not as heed wrote it":    old[:20],
		"version 2 is newer":         []byte(`{"version": 2}`),
		`setting "blinded"; upgrade`: stored(`{"blinded":true}`),
	} {
		if _, err := ParseRegistration("r.json", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "`a` ``` <script> [b](c) ![d](e) *f* ~~g~~ https://h.example www.i.example j@k.example \x1b[2J\n\n# l\n```\n| m |\n|---|\n"
	r := &data.Registration{Design: fullDesign(1)}
	shape := func() (kinds []string) {
		root := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(Describe(r)))
		_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && n.Kind() != ast.KindText {
				kinds = append(kinds, n.Kind().String())
			}
			return ast.WalkContinue, nil
		})
		return kinds
	}
	want := shape()
	for _, e := range editsOf("", "", reflect.ValueOf(&r.Design).Elem()) {
		if e.at.Kind() == reflect.String {
			e.at.SetString(hostile)
		}
	}
	if got := shape(); !reflect.DeepEqual(got, want) || bytes.ContainsRune(Describe(r), 0x1b) || !bytes.Contains(Describe(r), []byte("script")) {
		t.Errorf("the text became markup:\n%s", Describe(r))
	}
}

func TestAppendKeepsEarlierText(t *testing.T) {
	const entry = "- {number: 1, change: a, reason: b} # mine"
	for _, before := range []string{
		"", "version: 1", "version: 1\ndeviations:\n", "version: 1\ndeviations: [] # none yet\n",
		"version: 1\ndeviations:\n" + entry, "# top\ndeviations:\n    " + entry + "\n\n# end\nversion: 1\n",
		"version: 1\r\ndeviations:\r\n  " + entry + "\r\n",
	} {
		d := data.Deviation{
			Number: 1 + strings.Count(before, entry), Change: "yes", Reason: "two\n\n- lines: #", Digest: "0123",
			Changes: []data.Change{{Path: "a", To: "1.10"}, {Path: "rules[b].text", From: " x\n", To: "y\nz\n"}},
		}
		after, err := AppendDeviation("d.yaml", []byte(before), d)
		if err != nil {
			t.Fatalf("%q: %v", before, err)
		}
		for line := range strings.Lines(strings.Replace(before, " []", "", 1)) {
			if !bytes.Contains(after, []byte(line)) {
				t.Errorf("%q is gone from %q", line, after)
			}
		}
		if got, err := ParseDeviations("d.yaml", after); err != nil || !reflect.DeepEqual(got[len(got)-1], d) {
			t.Errorf("%q reads back as %+v, %v", after, got, err)
		}
	}
	_, err := AppendDeviation("d.yaml", []byte("{version: 1, deviations: []}"), data.Deviation{Number: 1, Change: "a", Reason: "b"})
	if err == nil || !strings.Contains(err.Error(), "can't be added to") {
		t.Errorf("a file in flow style: %v", err)
	}
}
