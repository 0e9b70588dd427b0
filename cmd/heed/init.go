package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/heed/heed/data"
	"github.com/heed/heed/stages"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Make .heed/ a study of a repository's rules",
		Long: `Init extracts a repository's rules into .heed/rules.yaml, and plans a study of the
checkable ones in .heed/study.yaml. Run again, it keeps your edits to both.`,
		Example: "  heed init",
		Args:    args(0, 1),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		found, err := extractFrom(cmd, args)
		if err != nil {
			return err
		}
		if err := found.requireFiles(); err != nil {
			return err
		}
		path := found.ownRulesFile()
		updated, err := found.update(path, false)
		if err != nil {
			return err
		}
		dir := filepath.Dir(path)
		plan, err := stages.Init(dir, updated.Rules)
		if err != nil {
			return err
		}
		rules := updated.Rules.Rules
		checkable := len(withStatus(rules, data.Active))
		if *asJSON {
			plan.Unlisted, plan.Inactive = orEmpty(plan.Unlisted), orEmpty(plan.Inactive)
			return printJSON(cmd, struct {
				Dir       string          `json:"dir"`
				Rules     int             `json:"rules"`
				Checkable int             `json:"checkable"`
				RulesFile *rulesFileJSON  `json:"rules_file"`
				Plan      *stages.Planned `json:"plan"`
			}{dir, len(rules), checkable, describeUpdate(path, updated, false), plan})
		}
		sayTotals(cmd, updated.Rules)
		sayUpdate(cmd, path, updated, false)
		sayPlan(cmd, plan, checkable)
		if checkable == 0 {
			note(cmd, "No rule can be checked yet. Give one a checker in %s, and run `heed init` again.", path)
			next(cmd, slices.Concat([]string{"extract"}, args, []string{"--all"})...)
			return nil
		}
		note(cmd, "Review the checkers in %s and commit %s. Then score your agents' run records.", path, dir)
		next(cmd, "check", "--rules", path, "RUNS...")
		return nil
	}
	return cmd
}

func sayPlan(cmd *cobra.Command, plan *stages.Planned, checkable int) {
	if plan.Written {
		say(cmd, "Wrote %s, a study of %s.", plan.File, count(checkable, "rule"))
		return
	}
	say(cmd, "Kept %s as it is.", plan.File)
	if len(plan.Unlisted) > 0 {
		note(cmd, "To study these rules too, add them to the levels of its factor `rule`: %s", strings.Join(plan.Unlisted, ", "))
	}
	if len(plan.Inactive) > 0 {
		note(cmd, "These levels of its factor `rule` are not active rules: %s", strings.Join(plan.Inactive, ", "))
	}
}
