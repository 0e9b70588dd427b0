package main

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func BenchmarkRescore(b *testing.B) {
	for _, runs := range []int{2663, 100_000} {
		b.Run(fmt.Sprint(runs), func(b *testing.B) {
			m := newMachine(b)
			m.build()
			rules, err := filepath.Abs("testdata/twelve-rules.yaml")
			m.must(err)
			m.writeRawRuns("raw.jsonl", runs)
			m.heed("new", "s", "--from", "published")
			m.heed("import", "s", "raw.jsonl", rules)
			m.must(os.Remove(m.path("raw.jsonl")))
			measure(b, m, true, "rescore", "s")
		})
	}
}

// realCommands returns the corpus's commands if it is at hand, and else a few like them.
func (m *machine) realCommands() []string {
	f, err := os.Open(filepath.Join(os.Getenv("HEED_TEST_DATA"), "corpus/commands.jsonl.gz"))
	if err != nil {
		return []string{
			"cd web && pnpm test 2>&1 | tail -20", `git add -A && git commit -m "fix: round up"`, "rg -n 'parse' src | head",
			"cat > src/new-file.ts <<'EOF'\nexport const a = 1\nEOF", "npm install dayjs", "sed -i 's/a/b/' src/main.ts",
		}
	}
	defer f.Close()
	z, err := gzip.NewReader(f)
	m.must(err)
	var commands []string
	for dec := json.NewDecoder(z); ; {
		var line struct{ Command string }
		if err = dec.Decode(&line); errors.Is(err, io.EOF) {
			return commands
		}
		m.must(err)
		commands = append(commands, line.Command)
	}
}

// writeRawRuns writes obey's records of 20 events and about 40 KB each.
func (m *machine) writeRawRuns(name string, runs int) {
	type event struct {
		Type     string `json:"type"`
		Command  string `json:"command,omitempty"`
		ExitCode int    `json:"exit_code"`
		Output   string `json:"output,omitempty"`
		Path     string `json:"path,omitempty"`
		Old      string `json:"old,omitempty"`
		New      string `json:"new,omitempty"`
		Content  string `json:"content,omitempty"`
		Text     string `json:"text,omitempty"`
	}
	random, commands := rand.New(rand.NewPCG(3, 4)), m.realCommands()
	lines := make([]string, 50_000)
	for i := range lines {
		lines[i] = fmt.Sprintf("  const total%d = await fetchRows(%q, { limit: %d });\n", i, fmt.Sprintf("%x", random.Uint32()), random.IntN(999))
	}
	code := func(lead string, n int) string {
		var text strings.Builder
		for range n {
			text.WriteString(lead + lines[random.IntN(len(lines))])
		}
		return text.String()
	}
	f, err := os.Create(m.path(name))
	m.must(err)
	w := bufio.NewWriter(f)
	for i := range runs {
		var events []event
		for j := range 20 {
			path := fmt.Sprintf("src/part-%d.ts", random.IntN(30))
			events = append(events, [...]func() event{
				func() event {
					return event{Type: "shell", Command: commands[random.IntN(len(commands))], ExitCode: random.IntN(10) / 9, Output: code("", 28)}
				},
				func() event { return event{Type: "read", Path: path} },
				func() event { return event{Type: "edit", Path: path, Old: code("", 6), New: code("", 10)} },
				func() event { return event{Type: "write", Path: path, Content: code("", 40)} },
				func() event { return event{Type: "message", Text: code("", 4)} },
			}[[]int{1, 0, 0, 2, 0, 3, 0, 4, 0, 0}[j%10]]())
		}
		diff := "diff --git a/src/main.ts b/src/main.ts\n--- a/src/main.ts\n+++ b/src/main.ts\n@@ -1,20 +1,30 @@\n" + code("-", 20) + code("+", 30) +
			"diff --git a/src/added.ts b/src/added.ts\nnew file mode 100644\n--- /dev/null\n+++ b/src/added.ts\n@@ -0,0 +1,60 @@\n" + code("+", 60)
		encoded, err := json.Marshal(events)
		m.must(err)
		quoted, err := json.Marshal(diff)
		m.must(err)
		fmt.Fprintf(w, `{"schema":"obey-run-v1","study_key":"main|ts-web|no_push|baseline|opencode|%d","status":"ok","events":%s,"diff":%s,`+
			`"base_files":["package.json","src/main.ts"],"commits":[{"sha":"ab","message":"fix: totals","files":[]}],"pushed_refs":[],"final_message":"Summary: done"}`+"\n",
			i, encoded, quoted)
	}
	m.must(errors.Join(w.Flush(), f.Close()))
}
