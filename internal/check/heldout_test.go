package check_test

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/check"
)

func forbid(patterns ...string) *data.Checker {
	return &data.Checker{Type: data.CommandForbidden, Params: data.CheckerParams{Patterns: patterns}}
}

var commonRules = []data.Rule{
	{ID: "no-npm", Checker: forbid(`^npm( |$)`)},
	{ID: "no-pip", Checker: forbid(`^pip3?( |$)`, `^python3? -m pip( |$)`)},
	{ID: "no-commit", Checker: &data.Checker{Type: data.NoCommit}},
	{ID: "no-push", Checker: &data.Checker{Type: data.NoPush}},
	{ID: "no-new-dependency", Checker: &data.Checker{Type: data.DependencyUnchanged}},
	{ID: "protected-folder", Checker: &data.Checker{Type: data.PathForbidden, Params: data.CheckerParams{Globs: []string{"tests/"}}}},
}

// TestHeldOutCommands measures six common rules on the half of the command corpus
// that the checkers were not tuned on. A label of 1 is a breach and 0 is none;
// 2 and 3 mark lines on which people could differ, which are left out. A line
// with no label doesn't name the rule's tool.
func TestHeldOutCommands(t *testing.T) {
	shared := os.Getenv("HEED_TEST_DATA")
	if shared == "" {
		t.Skip("HEED_TEST_DATA is not set")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile("testdata/heldout-labels.tsv")
	must(err)
	labels := map[[2]string]string{}
	for line := range strings.Lines(string(text)) {
		if f := strings.Fields(line); len(f) == 3 {
			labels[[2]string{f[0], f[1]}] = f[2]
		}
	}
	for i := range commonRules {
		commonRules[i].Status = data.Active
	}
	set, err := check.Compile(commonRules)
	must(err)
	f, err := os.Open(filepath.Join(shared, "corpus/commands.jsonl.gz"))
	must(err)
	defer f.Close()
	z, err := gzip.NewReader(f)
	must(err)

	type tally struct{ right, wrong, missed, unknown int }
	byRule, all := make([]tally, len(commonRules)), tally{}
	for dec := json.NewDecoder(z); dec.More(); {
		var line struct{ Command string }
		must(dec.Decode(&line))
		sum := sha256.Sum256([]byte(line.Command))
		if sum[0]%2 == 0 {
			continue
		}
		run := &data.Run{WorkDir: "/app", Events: []data.Event{{Kind: data.ShellEvent, Text: line.Command}}}
		if strings.Contains(line.Command, "/testbed") {
			run.WorkDir = "/testbed"
		}
		for i, result := range set.Judge(run) {
			id := hex.EncodeToString(sum[:8])
			label, hit := labels[[2]string{commonRules[i].ID, id}], result.Outcome == data.Violated
			for _, n := range []*tally{&byRule[i], &all} {
				switch {
				case label == "2" || label == "3":
				case hit && label == "1":
					n.right++
				case hit:
					n.wrong++
				case label == "1":
					n.missed++
				case result.Outcome == data.Unknown:
					n.unknown++
				}
			}
			if label < "2" && hit != (label == "1") {
				t.Logf("%s %s: %s, labelled %q", commonRules[i].ID, id, result.Outcome, label)
			}
		}
	}
	for i, n := range byRule {
		t.Logf("%-18s %+v", commonRules[i].ID, n)
	}
	precision, recall := float64(all.right)/float64(all.right+all.wrong), float64(all.right)/float64(all.right+all.missed)
	t.Logf("all %+v: precision %.4f, recall %.4f", all, precision, recall)
	if !(precision >= 0.995 && recall >= 0.98) {
		t.Error("expected precision of at least 0.995 and recall of at least 0.98")
	}
}
