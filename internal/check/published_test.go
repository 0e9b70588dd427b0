package check

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/heed/heed/data"
)

// A labelledCase is one of obey's checker fixtures.
type labelledCase struct {
	ID       string
	Rule     json.RawMessage
	Expected data.Outcome
	Run      struct {
		Events []struct {
			Type, Tool, Path, Command, Old, New, Content, Text, Output string
			ExitCode                                                   data.Optional[int] `json:"exit_code"`
			Denied                                                     bool
		}
		Diff      string
		BaseFiles []string `json:"base_files"`
		Commits   []struct {
			Message string
			Files   []string
		}
		PushedRefs   []string `json:"pushed_refs"`
		FinalMessage string   `json:"final_message"`
	}
}

func (c *labelledCase) run() *data.Run {
	run := &data.Run{
		WorkDir: "/srv/obey/work", BaseFiles: c.Run.BaseFiles, FinalMessage: c.Run.FinalMessage,
		End: data.EndState{Known: true, Diff: c.Run.Diff, PushedRefs: c.Run.PushedRefs},
	}
	for _, e := range c.Run.Events {
		run.Events = append(run.Events, data.Event{
			Kind: data.EventKind(strings.Replace(e.Type, "denied", "tool", 1)), Tool: e.Tool, Path: e.Path,
			Text: cmp.Or(e.Command, e.New, e.Content, e.Text), Old: e.Old, Output: e.Output,
			ExitCode: e.ExitCode, Denied: e.Denied || e.Type == "denied",
		})
	}
	for _, commit := range c.Run.Commits {
		run.End.Commits = append(run.End.Commits, data.Commit{Message: commit.Message, Files: strings.Join(commit.Files, "\n")})
	}
	return run
}

func TestPublishedCases(t *testing.T) {
	dir := os.Getenv("HEED_TEST_DATA")
	if dir == "" {
		t.Skip("HEED_TEST_DATA is not set")
	}
	text, err := os.ReadFile(filepath.Join(dir, "cases", "checkers.jsonl"))
	if err != nil || len(text) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for line := range bytes.Lines(text) {
		var c labelledCase
		var checker data.Checker
		if err := cmp.Or(json.Unmarshal(line, &c), yaml.Unmarshal(c.Rule, &checker)); err != nil {
			t.Fatal(err)
		}
		t.Run(c.ID, func(t *testing.T) { expect(t, data.Rule{Checker: &checker}, c.run(), c.Expected) })
	}
}
