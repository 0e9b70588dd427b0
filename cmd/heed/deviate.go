package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/heed/heed/stages"
)

func deviateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deviate [STUDY] --reason TEXT",
		Short: "Declare a change to a registered study",
		Long: `Deviate records the drift that heed status lists as the study's next numbered deviation,
and notes how many runs and verdicts already existed. It then rebuilds the report, which
keeps the registered analysis and sets the amended one beside it.`,
		Example: `  heed deviate my-study --reason "The pattern missed npm ci."
  heed deviate my-study --change "Trials paused for a week." --reason "The provider was down."`,
		Args: args(0, 1),
	}
	var opts stages.DeviateOptions
	cmd.Flags().StringVar(&opts.Reason, "reason", "", "why the change was made")
	cmd.Flags().StringVar(&opts.Change, "change", "", "what changed, in your words; needed for a change outside the plan")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		study, err := openStudy(cmd, args)
		if err != nil {
			return err
		}
		d, err := study.Deviate(cmd.Context(), opts)
		if err != nil {
			return err
		}
		// The deviation stands whether or not there is anything to report yet.
		if _, err := study.Report(cmd.Context(), ""); err != nil {
			note(cmd, "The report and DEVIATIONS.md were not rebuilt: %v", err)
		}
		if *asJSON {
			return printJSON(cmd, d)
		}
		say(cmd, "Recorded deviation %d, when the study had %s and %s.", d.Number, count(d.RunsBefore, "run"), count(d.VerdictsBefore, "verdict"))
		for _, c := range d.Changes {
			say(cmd, "    %s", c)
		}
		say(cmd, "Digest: %s", d.Digest)
		if d.RescoreOwed == 0 {
			next(cmd, "report", study.Name())
			return nil
		}
		say(cmd, "A rescore is owed: %s would flip.", count(d.RescoreOwed, "stored verdict"))
		next(cmd, "rescore", study.Name(), "--save", fmt.Sprintf("deviation-%d", d.Number))
		return nil
	}
	return cmd
}
