package main

import (
	"github.com/spf13/cobra"

	"github.com/heed/heed/pipeline"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status [STUDY]",
		Short:   "Say which stages would run, and why",
		Example: "  heed status my-study\n  heed status published --graph",
		Args:    args(0, 1),
	}
	graph := cmd.Flags().Bool("graph", false, "draw the stages as a Mermaid flowchart")
	asJSON := jsonFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("graph", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		study, err := openStudy(cmd, args)
		if err != nil {
			return err
		}
		status, err := study.Status(cmd.Context())
		switch {
		case err != nil:
			return err
		case *graph:
			say(cmd, "%s", study.Mermaid(status))
		case *asJSON:
			return printJSON(cmd, struct {
				Stages []pipeline.Outcome `json:"stages"`
			}{status})
		default:
			for _, o := range status {
				say(cmd, "%-10s %-12s %s", o.Stage, o.Kind, o.State)
				for _, reason := range o.Reasons {
					say(cmd, "    %s", reason)
				}
			}
		}
		return nil
	}
	return cmd
}
