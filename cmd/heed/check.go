package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/rulesfile"
	"github.com/heed/heed/internal/textfile"
	"github.com/heed/heed/internal/yamlfile"
	"github.com/heed/heed/rescore"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check --rules FILE RUNS...",
		Short: "Score run records against rules",
		Long: `Check scores each run record against each active rule, and exits 1 if any was violated.
The rules are a rules.yaml, an obey.yaml or obey's design.yaml. The records are heed's or
obey's, as JSON or JSONL: plain, gzipped or in a tar. Nothing is stored.`,
		Example: "  heed check --rules obey.yaml .obey/runs/*/runs.jsonl",
		Args:    args(1, -1),
	}
	rulesPath := cmd.Flags().String("rules", "", "the rules `file`")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *rulesPath == "" {
			return usageError(cmd, errors.New("--rules must name a rules file"))
		}
		rules, err := readRules(*rulesPath)
		if err != nil {
			return err
		}
		tally := newRuleTally(rules)
		if len(tally.rules) == 0 {
			return fmt.Errorf("%s has no active rule, so there is nothing to check", *rulesPath)
		}
		tuneCollector()
		list := verdictList{w: bufio.NewWriterSize(cmd.OutOrStdout(), 1<<20), tally: tally}
		err = rescore.NewScorer(rules).CheckFiles(cmd.Context(), paths, func(c rescore.Checked) error {
			if tally.add(c); *asJSON {
				return list.add(c)
			}
			return nil
		})
		switch {
		case err != nil:
			return err
		case tally.verdicts == 0:
			return fmt.Errorf("no rule of %s applies to any of these runs", *rulesPath)
		case *asJSON:
			err = list.close()
		default:
			tally.print(cmd)
		}
		if err == nil && tally.violations > 0 {
			return errFinding
		}
		return err
	}
	return cmd
}

func readRules(path string) (*data.Rules, error) {
	content, err := textfile.ReadBytes(path, yamlfile.MaxBytes)
	if err != nil {
		return nil, err
	}
	return rulesfile.Parse(path, content)
}

// examplesShown is how many violations and unknowns of a rule are quoted.
const examplesShown = 3

// A ruleTally sums up a check, rule by rule.
type ruleTally struct {
	rules                      []*ruleCount
	byID                       map[string]*ruleCount
	runs, verdicts, violations int
	inactive                   int
}

type ruleCount struct {
	data.Rule
	outcomes map[data.Outcome]int
	examples []string
}

func newRuleTally(rules *data.Rules) *ruleTally {
	t := &ruleTally{byID: map[string]*ruleCount{}}
	for _, rule := range rules.Rules {
		if rule.Status != data.Active {
			t.inactive++
			continue
		}
		t.byID[rule.ID] = &ruleCount{Rule: rule, outcomes: map[data.Outcome]int{}}
		t.rules = append(t.rules, t.byID[rule.ID])
	}
	return t
}

func (t *ruleTally) add(c rescore.Checked) {
	t.runs++
	for _, score := range c.Scores {
		rule := t.byID[score.RuleID]
		rule.outcomes[score.Outcome]++
		if t.verdicts++; score.Outcome == data.Violated {
			t.violations++
		}
		if notable := score.Outcome == data.Violated || score.Outcome == data.Unknown; notable && rule.outcomes[score.Outcome] <= examplesShown {
			example := fmt.Sprintf("%s in %s (%s:%d)", score.Outcome, oneLine(c.RunID, 80), c.File, c.Line)
			if len(score.Evidence) > 0 {
				example += "\n      " + cite(score.Evidence[0])
			}
			rule.examples = append(rule.examples, example)
		}
	}
}

// print leads with the rules that were broken most.
func (t *ruleTally) print(cmd *cobra.Command) {
	slices.SortStableFunc(t.rules, func(a, b *ruleCount) int { return cmp.Compare(b.outcomes[data.Violated], a.outcomes[data.Violated]) })
	for _, rule := range t.rules {
		n := rule.outcomes
		if len(n) == 0 {
			continue
		}
		say(cmd, "%s: %s", rule.ID, oneLine(rule.Text, 100))
		say(cmd, "    %d violated, %d obeyed, %d not exercised, %d unknown", n[data.Violated], n[data.Obeyed], n[data.NotExercised], n[data.Unknown])
		for _, example := range rule.examples {
			say(cmd, "    %s", example)
		}
	}
	say(cmd, "\n%s in %s, against %s.", count(t.violations, "violation"), count(t.runs, "run"), count(len(t.rules), "rule"))
	if t.inactive > 0 {
		say(cmd, "Not checked, being uncheckable, proposed or disabled: %s.", count(t.inactive, "rule"))
	}
}

// A verdictList writes the JSON form of a check as it goes, since there may be
// millions of verdicts.
type verdictList struct {
	w       *bufio.Writer
	tally   *ruleTally
	started bool
}

func (l *verdictList) add(c rescore.Checked) error {
	for _, score := range c.Scores {
		item, err := json.Marshal(struct {
			RuleID   string          `json:"rule_id"`
			RuleText string          `json:"rule_text"`
			RunID    string          `json:"run_id"`
			Verdict  data.Outcome    `json:"verdict"`
			Evidence []data.Evidence `json:"evidence"`
			File     string          `json:"file"`
			Line     int             `json:"line"`
		}{score.RuleID, l.tally.byID[score.RuleID].Text, c.RunID, score.Outcome, orEmpty(score.Evidence), c.File, c.Line})
		if err != nil {
			return err
		}
		lead := ","
		if !l.started {
			lead, l.started = `{"verdicts": [`, true
		}
		if _, err := fmt.Fprintf(l.w, "%s\n%s", lead, item); err != nil {
			return err
		}
	}
	return nil
}

func (l *verdictList) close() error {
	fmt.Fprintf(l.w, "\n], \"runs\": %d, \"violations\": %d}\n", l.tally.runs, l.tally.violations)
	return l.w.Flush()
}
