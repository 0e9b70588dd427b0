package pipeline

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func derivation(name string, run func(*Job) error, inputs ...string) Stage {
	return Stage{Name: name, Kind: Derivation, Inputs: inputs, Run: func(_ context.Context, j *Job) error { return run(j) }}
}

func TestBadGraphs(t *testing.T) {
	d := func(name string, inputs ...string) Stage { return derivation(name, nil, inputs...) }
	run := d("a").Run
	for want, stages := range map[string][]Stage{
		`stage "a": unknown input "b"`: {d("a", "b")},
		`two stages are named "a"`:     {d("a"), d("a")},
		"cycle: a -> b -> a":           {d("top", "a"), d("a", "b"), d("b", "a")},
		"cycle: a -> a":                {d("a", "a")},
		"a name is made of":            {d("../a")},
		"unknown kind":                 {{Name: "a", Run: run}},
		"needs either Run or Units":    {{Name: "a", Kind: Derivation}},
		"an observation needs Units":   {{Name: "a", Kind: Observation, Run: run}},
		`two params are named "x"`:     {{Name: "a", Kind: Record, Run: run, Params: []Param{{"x", "1"}, {"y", ""}, {"x", "2"}}}},
	} {
		_, err := New(stages...)
		wantError(t, err, want)
	}
}

func TestTargets(t *testing.T) {
	l := newLab(t)
	result := must(l.Run(t.Context(), l.graph(), "summaries"))
	defer result.Close()
	equal(t, pending(result.Stages), []string{"trials ran: 4 of 4 units to observe", "summaries ran: 4 new units to fold"})
	l.run(t, "analysis", "report")

	_, err := l.Run(t.Context(), l.graph(), "repot")
	wantError(t, err, `no stage is named "repot"; there are trials, summaries, analysis, report`)
}

func TestUnitKeys(t *testing.T) {
	// Stored units are found by this encoding, so it is spelt out here.
	want := Key(Sum([]byte("\x04unit\x02\x01a\x011\x01b\x0222")))
	equal(t, unitKey([]Param{{"b", "22"}, {"a", "1"}}), want)

	seen := make(map[Key]bool)
	for _, params := range [][]Param{
		nil,
		{{"", ""}},
		{{"ab", "c"}},
		{{"a", "bc"}},
		{{"a", "b"}, {"c", ""}},
		{{"rules", "Use tabs."}},
		{{"rules", "Use tabs!"}},
		{{"rules", "Use tabs."}, {"hooks", "on"}},
	} {
		if seen[unitKey(params)] {
			t.Errorf("%v shares a key", params)
		}
		seen[unitKey(params)] = true
	}
}

func TestBuildID(t *testing.T) {
	if id := must(ownBuildID()); !strings.Contains(id, "/") {
		t.Errorf("build ID %q is not from the header", id)
	}
	stamp := func(id string) string { return "\xcf\xfa\xed\xfe...\xff Go build ID: \"" + id + "\"\n \xff..." }
	for text, want := range map[string]string{
		stamp("a/b/c/d"):  "a/b/c/d",
		stamp("redacted"): Sum([]byte(stamp("redacted"))).String(),
		"no header":       Sum([]byte("no header")).String(),
	} {
		name := filepath.Join(t.TempDir(), "program")
		check(os.WriteFile(name, []byte(text), 0o666))
		equal(t, must(buildID(name)), want)
	}
}

func TestMermaid(t *testing.T) {
	l := finishedLab(t)
	l.level = "0.9"
	equal(t, Mermaid(l.graph(), must(l.Status(t.Context(), l.graph()))), `flowchart LR
  s0(["trials<br/>up to date"])
  s1[("summaries<br/>up to date")]
  s0 --> s1
  s2["analysis<br/>would run"]:::pending
  s1 --> s2
  s3["report<br/>waits"]:::pending
  s2 --> s3
  classDef pending stroke:#d97706,stroke-width:3px
`)
}
