package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/heed/heed/data/table"
	"github.com/heed/heed/internal/atomicfile"
	"github.com/heed/heed/internal/suggest"
	"github.com/heed/heed/stages"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [STUDY] TABLE",
		Short: "Write one of a study's tables as CSV, JSONL or Arrow",
		Long:  "Export writes one of a study's tables. They are:\n\n  " + strings.Join(stages.Tables(), "\n  "),
		Example: "  heed export published estimates\n" +
			"  heed export published runs --out runs.arrow",
		Args: args(1, 2),
	}
	formatName := cmd.Flags().StringP("format", "f", "", "csv, jsonl or arrow (default: by the ending of --out, or else csv)")
	out := cmd.Flags().StringP("out", "o", "", "`file` to write (default: standard output)")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		toStdout := *out == "" || *out == "-"
		if *asJSON && toStdout {
			return errors.New("--json describes the file that --out wrote; for rows as JSON, use --format jsonl")
		}
		format, err := table.ParseFormat(cmp.Or(*formatName, strings.TrimPrefix(filepath.Ext(*out), "."), "csv"))
		if err != nil {
			return err
		}
		name := args[len(args)-1]
		if !slices.Contains(stages.Tables(), name) {
			return usageError(cmd, fmt.Errorf("there is no table %q; %s", name, suggest.Hint(name, stages.Tables())))
		}
		study, err := openStudy(cmd, args[:len(args)-1])
		if err != nil {
			return err
		}
		export, err := study.Export(cmd.Context(), name)
		if err != nil {
			return err
		}
		defer export.Close()
		write := func(w io.Writer) error { return export.Write(w, format) }
		if toStdout {
			return write(cmd.OutOrStdout())
		}
		if err := atomicfile.Write(*out, write); err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, struct {
				Table string `json:"table"`
				File  string `json:"file"`
				Rows  int    `json:"rows"`
			}{name, *out, export.Rows})
		}
		note(cmd, "Wrote %s to %s.", count(export.Rows, "row"), *out)
		return nil
	}
	return cmd
}
