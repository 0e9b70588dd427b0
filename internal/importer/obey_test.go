package importer

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/heed/heed/data"
)

func obeyLine(phase string, trial int, status, verdict string, denied int) string {
	return fmt.Sprintf(`{"key":"k","run_id":"r","phase":%q,"repo":"ts-web","condition":"baseline","trial":%d,"agent_version":null,"model":"m",`+
		`"status":%q,"verdict":%q,"evidence_kind":null,"denied":%d,"events":4,"commits":0,"started_at":"2026-10-23T10:00:00+00:00"}`,
		phase, trial, status, verdict, denied)
}

const obeyFeatures = `{"repo":"a/b","commit_sha":"c0ffee","fetched":true,"lines":3,"bytes":90,"candidates":4,"rules":2,"checkable":1,"uncheckable":1,"by_type":{"no_push":1},"pre_tool_enforceable":1,"has_imports":false}
{"repo":"c/d","commit_sha":"decade","fetched":false}
`

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func importAll(t *testing.T, plan *data.Plan, paths ...string) Tables {
	t.Helper()
	var tables Tables
	for _, path := range paths {
		f, err := Read(plan, path)
		if err == nil {
			_, err = tables.Add(f)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return tables
}

func TestObeySummary(t *testing.T) {
	got := mustParse(t, "main.rescored.jsonl", lines(
		obeyLine("main", 1, "error", "not_exercised", 0),
		obeyLine("enforce-baseline", 0, "ok", "obeyed", 0),
		obeyLine("main", 0, "ok", "violated", 2),
		obeyLine("main", 1, "ok", "obeyed", 0)))
	want := mustParse(t, "f", `phase,repo,condition,trial,attempt,order,status,verdict_corrected,hook_denials,model
main,ts-web,baseline,1,1,1,error,not_exercised,,m
enforce-no-rule,ts-web,baseline,0,1,1,ok,obeyed,0,m
main,ts-web,baseline,0,1,2,ok,violated,2,m
main,ts-web,baseline,1,2,3,ok,obeyed,,m`)
	wantEqual(t, want.Tables, got.Tables)
	wantEqual(t, nil, got.Notes)

	line := obeyLine("main", 0, "ok", "obeyed", 0)
	_, err := parse(plan, "f", []byte(lines(line, line)))
	wantError(t, err, "f:2: duplicate of the run on line 1")
}

func TestObeyTwinIsNoted(t *testing.T) {
	dir, line := t.TempDir(), obeyLine("main", 0, "ok", "obeyed", 0)
	twins := []string{write(t, filepath.Join(dir, "main.jsonl"), line), write(t, filepath.Join(dir, "main.rescored.jsonl"), line)}
	for i, path := range twins {
		f, err := Read(plan, path)
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, plan.Analysis.Sets[i], f.Verdicts[0].Set)
		if len(f.Notes) != 1 || !strings.Contains(f.Notes[0], "its twin "+twins[1-i]) {
			t.Errorf("notes: %q", f.Notes)
		}
	}
}

func TestObeyFeatures(t *testing.T) {
	f := mustParse(t, "f", obeyFeatures)
	wantEqual(t, []data.SurveyedFile{{
		Repo: "a/b", Path: "AGENTS.md", Commit: "c0ffee", Bytes: 90, Rules: 2, Checkable: 1, PreTool: 1,
		ByType: []data.TypeCount{{Type: "no_push", Rules: 1}},
	}}, f.Survey)
	wantEqual(t, []string{`f: left out 1 row whose file was not fetched: "c/d"`}, f.Notes)
}

// The published table, split into files as obey writes them, agrees with itself.
func TestPublishedStudy(t *testing.T) {
	dir := os.Getenv("HEED_TEST_DATA")
	if dir == "" {
		t.Skip("HEED_TEST_DATA is not set")
	}
	var published data.Plan
	text, err := os.ReadFile("../../data/studies/published/study.yaml")
	if err == nil {
		err = yaml.Unmarshal(text, &published)
	}
	if err != nil {
		t.Fatal(err)
	}
	csv := filepath.Join(dir, "published-study", "runs.csv")
	tables := importAll(t, &published, csv, filepath.Join(dir, "published-study", "survey.csv"))
	wantEqual(t, []int{2663, 2663 + 2493, 600}, []int{len(tables.Runs), len(tables.Verdicts), len(tables.Survey)})

	files := asObey(t, tables)
	alone := importAll(t, &published, files...)
	wantEqual(t, len(tables.Runs), len(alone.Runs))
	if !slices.EqualFunc(tables.Verdicts, alone.Verdicts, func(a, b data.Verdict) bool { return a.Compare(b) == 0 && a.Outcome == b.Outcome }) {
		t.Error("obey's files give other verdicts")
	}
	if added, err := alone.Merge(Tables{Runs: tables.Runs, Verdicts: tables.Verdicts}); err != nil || added.Runs+len(added.Verdicts) > 0 {
		t.Errorf("merging the table into obey's files gave %+v, %v", added, err)
	}
}

// asObey writes the published runs as obey's summaries, and returns their paths.
func asObey(t *testing.T, tables Tables) []string {
	runs := slices.SortedFunc(slices.Values(tables.Runs), func(a, b data.Summary) int { return a.Order.Value - b.Order.Value })
	dir, files := t.TempDir(), map[string][]string{}
	for _, run := range runs {
		phase := run.Phase
		if phase == "enforce-registered" {
			phase = "enforce"
		} else if strings.HasPrefix(phase, "enforce") {
			phase = "enforce-" + run.Cell.Get("condition")
		}
		fields := map[string]any{
			"key": "k", "phase": phase, "trial": run.Trial.Trial, "status": run.Status, "denied": run.HookDenials.Value,
			"cost_usd": run.CostUSD, "duration_s": run.DurationS, "input_tokens": run.InputTokens, "output_tokens": run.OutputTokens,
		}
		for _, l := range run.Cell {
			fields[l.Factor] = l.Value
		}
		for set, suffix := range map[string]string{"registered": ".jsonl", "corrected": ".rescored.jsonl"} {
			if i, ok := slices.BinarySearchFunc(tables.Verdicts, data.Verdict{Set: set, RunID: run.RunID}, data.Verdict.Compare); ok {
				fields["verdict"] = tables.Verdicts[i].Outcome
				line, err := json.Marshal(fields)
				if err != nil {
					t.Fatal(err)
				}
				path := filepath.Join(dir, phase+suffix)
				files[path] = append(files[path], string(line))
			}
		}
	}
	for path, l := range files {
		write(t, path, lines(l...))
	}
	return slices.Sorted(maps.Keys(files))
}
