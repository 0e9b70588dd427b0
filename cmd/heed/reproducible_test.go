package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The committed report was made by another build, on another machine, in another folder.
func TestPublishedReportIsTheCommittedOne(t *testing.T) {
	committed, err := filepath.Abs("../../reports/published")
	if err != nil {
		t.Fatal(err)
	}
	for name, env := range map[string][]string{
		"one core":   {"GOMAXPROCS=1"},
		"many cores": {"GOMAXPROCS=16"},
		"far away":   {"TZ=Pacific/Kiritimati", "LC_ALL=ja_JP.UTF-8", "COLUMNS=40"},
		"no cache":   {"HEED_CACHE=", "HOME="},
		"plain CPU":  {"GODEBUG=cpu.all=off"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.env = append(m.env, env...)
			for _, out := range []string{"cold", "warm"} {
				m.heed("report", "published", "--out", out)
				if diff := cmp.Diff(m.snapshot(committed), m.snapshot(out)); diff != "" {
					t.Fatalf("the %s report differs from reports/published; if that is meant, run `make published`:\n%s", out, diff)
				}
			}
			m.heed("verify", "published")
		})
	}
}

func TestAnotherBuildDerivesAgainAndWritesTheSameBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("builds heed")
	}
	t.Parallel()
	first, second := newMachine(t), newMachine(t)
	second.build("-ldflags=-s -w")
	second.env = append(second.env, "HEED_CACHE="+first.path("cache"), "GOMAXPROCS=1", "TZ=America/St_Johns")
	var headlines []string
	for _, m := range []*machine{first, second} {
		m.writeRuns("runs.csv", 3, 0, 4)
		m.heed("new", "s", "--from", "published")
		m.heed("import", "s", "runs.csv")
		headlines = append(headlines, m.heed("report", "s"))
	}
	if diff := cmp.Diff(headlines[0]+first.snapshot("s"), headlines[1]+second.snapshot("s")); diff != "" {
		t.Error(diff)
	}
	first.heed("report", "published")
	if status := second.heed("status", "published"); !strings.Contains(status, "rebuilt") {
		t.Errorf("one build trusts what another cached:\n%s", status)
	}
}
