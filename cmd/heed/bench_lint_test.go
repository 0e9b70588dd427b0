package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// BenchmarkLint runs on 1,000 files, with 80 rules in 8 KB of instructions and a rules file.
func BenchmarkLint(b *testing.B) {
	m := newMachine(b)
	m.build()
	var text strings.Builder
	text.WriteString("# Project\n\n- Use `pnpm`, never `npm`.\n- Always run `pnpm test` before you finish.\n- Never run `git push --force`.\n")
	for i := range 19 {
		fmt.Fprintf(&text, "\n## Part %[1]d\n\nThis part holds the handlers of service %[1]d, which read from the queue and write to the store. "+
			"Its clients are generated from the schema, and its fixtures live beside its tests.\n\n"+
			"- Never edit `gen%[1]d/`; change the schema instead.\n- Keep the handlers of service %[1]d short.\n"+
			"- Prefer table tests in service %[1]d.\n- Always wrap the errors of store %[1]d with context.\n", i)
	}
	repo := fstest.MapFS{"AGENTS.md": {Data: []byte(text.String())}, "CLAUDE.md": {Data: []byte("@AGENTS.md\n")}}
	for i := range 1000 {
		repo[fmt.Sprintf("src/p%d/f%d.ts", i/12, i)] = &fstest.MapFile{}
	}
	m.must(os.CopyFS(m.path("repo"), repo))
	m.heed("extract", "repo", "--out", "repo/.heed/rules.yaml")
	measure(b, m, false, "lint", "repo")
}
