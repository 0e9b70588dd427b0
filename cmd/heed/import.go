package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/heed/heed/stages"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import STUDY FILE...",
		Short: "Add run summaries or survey rows to a study",
		Long: `Import adds rows to a study's summaries. Files are known by their content:

  run summaries   CSV, TSV or JSONL with the columns phase, trial, status, one for each
                  factor of the plan, and a verdict_NAME for each verdict set
  obey's results  study/results/*.jsonl, and their .rescored twins
  survey rows     one row a repository, with its counts of rules

If any file is faulty, nothing is added. Importing a file again changes nothing.`,
		Example: "  heed import my-study runs.csv survey.csv\n  heed import my-study obey/study/results/*.jsonl",
		Args:    args(2, -1),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		study, err := openStudy(cmd, args)
		if err != nil {
			return err
		}
		files, err := study.Import(cmd.Context(), args[1:]...)
		if err != nil {
			return err
		}
		for _, f := range files {
			for _, n := range f.Notes {
				note(cmd, "note: %s", n)
			}
		}
		if *asJSON {
			return printJSON(cmd, struct {
				Files []stages.Imported `json:"files"`
			}{files})
		}
		for _, f := range files {
			say(cmd, "%s: %s", f.File, describeImport(f))
		}
		next(cmd, "report", study.Name())
		return nil
	}
	return cmd
}

func describeImport(f stages.Imported) string {
	if !f.Changed {
		return "nothing new; the study already has all of it"
	}
	var parts []string
	add := func(n int, noun, rest string) {
		if n > 0 {
			parts = append(parts, count(n, noun)+rest)
		}
	}
	add(f.Runs, "new run", "")
	for _, set := range slices.Sorted(maps.Keys(f.Verdicts)) {
		add(f.Verdicts[set], "verdict", " in the set "+set)
	}
	add(f.Surveyed, "new survey row", "")
	add(f.Filled, "row", " filled in")
	add(f.Present, "row", " already there")
	return strings.Join(parts, ", ")
}
