package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/heed/heed/internal/plaintext"
)

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON object")
}

func printJSON[T any](cmd *cobra.Command, result T) error {
	enc := json.NewEncoder(cmd.OutOrStdout())
	enc.SetIndent("", "  ")
	return enc.Encode(result)
}

// say prints a line of results.
func say(cmd *cobra.Command, format string, args ...any) {
	printLine(cmd.OutOrStdout(), format, args...)
}

// note prints a line of progress, advice or warning.
func note(cmd *cobra.Command, format string, args ...any) {
	printLine(cmd.ErrOrStderr(), format, args...)
}

func printLine(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, plaintext.Clean(fmt.Sprintf(format, args...)))
}

// next suggests a heed command in a form that can be pasted into a shell.
func next(cmd *cobra.Command, words ...string) {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i], _ = syntax.Quote(word, syntax.LangBash); quoted[i] == "" {
			quoted[i] = "''"
		}
	}
	note(cmd, "Next: heed %s", strings.Join(quoted, " "))
}

// count returns a number with its noun, which must take a plain -s.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
