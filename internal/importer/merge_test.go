package importer

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestAdd(t *testing.T) {
	var tables Tables
	none := map[string]int{}
	for _, step := range []struct {
		text string
		want Added
	}{
		{lines(header+",order", row+",5"), Added{Runs: 1, Verdicts: map[string]int{"registered": 1}}},
		{lines(header+",order", row+",7"), Added{Present: 1, Verdicts: none}},
		{lines(header+",order,cost_usd", row+",2,0.5"), Added{Filled: 1, Verdicts: none}},
		{lines(header+"_mine", row), Added{Present: 1, Verdicts: map[string]int{"mine": 1}}},
		{surveyHeader + "a/b,9,5,2,1,1,1", Added{Survey: 1, Verdicts: none}},
		{"commit," + surveyHeader + "c0ffee,a/b,9,5,2,1,1,1", Added{Filled: 1, Verdicts: none}},
	} {
		added, err := tables.Add(mustParse(t, "f", step.text))
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, step.want, added)
	}
	want := mustParse(t, "f", lines(header+",verdict_mine,order,cost_usd", row+",obeyed,2,0.5")).Tables
	want.Survey = mustParse(t, "f", "commit,"+surveyHeader+"c0ffee,a/b,9,5,2,1,1,1").Survey
	wantEqual(t, want, tables)
}

func TestConflictLeavesTablesUnchanged(t *testing.T) {
	study := func() Tables {
		tables := mustParse(t, "f", lines(header+",cost_usd", row+",0.5", "main,Go-CLI,baseline,0,ok,obeyed,")).Tables
		tables.Survey = mustParse(t, "f", surveyHeader+"a/b,9,5,2,1,1,1").Survey
		return tables
	}
	const key = "conflict for phase=main condition=baseline repo=ts-web trial=0 attempt=1: "
	for text, want := range map[string]string{
		lines(header+",cost_usd,order", "pilot,ts-web,baseline,0,ok,obeyed,1,1", row+",0.75,1"): "g:3: " + key + "cost_usd is 0.75 here, but 0.5 in the study",
		lines(header, "main,ts-web,baseline,0,timeout,"):                                        "g:2: " + key + "status is timeout here, but ok",
		lines(header, "main,ts-web,baseline,0,ok,violated"):                                     "g:2: " + key + "verdict_registered is violated here, but obeyed in the study; a set never changes, so import these verdicts under a new set name",
		lines(header, "main,go_cli,baseline,0,ok,obeyed"):                                       `g:2: repo "go_cli" is spelt "Go-CLI" in the study`,
		surveyHeader + "a/b,9,5,2,1,2,0":                                                        "g:2: conflict for repo=a/b path=AGENTS.md: no_push is 2 here, but 1",
	} {
		tables := study()
		_, err := tables.Add(mustParse(t, "g", text))
		wantError(t, err, want)
		wantEqual(t, study(), tables)
	}
}

// Files that each know a part of the same runs merge alike in any order and however often.
func TestMergeIgnoresOrderAndRepeats(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	perhaps := func(n int) string { return []string{"", fmt.Sprint(n)}[rng.IntN(2)] }
	for range 100 {
		var parts []Tables
		for range 3 {
			text := lines(header + []string{"_a", "_b"}[rng.IntN(2)] + ",order,cost_usd,model")
			for _, i := range rng.Perm(12)[:1+rng.IntN(8)] {
				text += fmt.Sprintf("main,r%d,baseline,%d,ok,%s,%s,%s,%s\n", i%3, i/3, outcomes[i%4], perhaps(rng.IntN(9)), perhaps(i), perhaps(i))
			}
			parts = append(parts, mustParse(t, "f", text).Tables)
		}
		fold := func(order ...int) (tables Tables) {
			for _, i := range order {
				if _, err := tables.Merge(parts[i]); err != nil {
					t.Fatal(err)
				}
				checkSorted(t, tables)
			}
			return tables
		}
		wantEqual(t, fold(0, 1, 2), fold(append(rng.Perm(3), rng.Perm(3)...)...))
	}
}
