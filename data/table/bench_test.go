package table

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/heed/heed/data"
)

// sampleRuns returns n runs, the same every time, with 8 trials a cell.
func sampleRuns(n int) []data.Summary {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]data.Summary, n)
	var cell data.Cell
	for i := range rows {
		if c := i / 8; i%8 == 0 {
			cell = data.Cell{
				{Factor: "agent", Value: fmt.Sprint("agent-", c/5000)},
				{Factor: "condition", Value: fmt.Sprint("condition-", c/1000%5)},
				{Factor: "repo", Value: fmt.Sprint("repo-", c/10%100)},
				{Factor: "rule", Value: fmt.Sprint("rule-", c%10)},
			}
		}
		trial := data.Trial{Phase: "main", Cell: cell, Trial: i % 8, Attempt: 1}
		rows[i] = data.Summary{
			RunID: trial.RunID(), Trial: trial, Status: data.OK, Order: data.Some(random.IntN(n)),
			CostUSD: data.Some(float64(random.IntN(1e5)) / 1e6), DurationS: data.Some(float64(random.IntN(1e4)) / 100),
			InputTokens: data.Some(random.IntN(1e5)), OutputTokens: data.Some(random.IntN(5000)),
			ModelID: "model", AgentVersion: "1.2.3",
		}
		if i%7 == 0 {
			rows[i].HookDenials = data.Some(i % 3)
		}
	}
	return rows
}

func sampleVerdicts(n int) []data.Verdict {
	rows := make([]data.Verdict, n)
	for i := range rows {
		rows[i] = data.Verdict{Set: "registered", RunID: data.Trial{Trial: i}.RunID(), Outcome: data.Obeyed}
		if i%5 == 0 {
			rows[i].Outcome, rows[i].Evidence = data.Violated, []data.Evidence{{Quote: "git push"}, {Event: i % 40, Why: "pushes"}}
		}
	}
	return rows
}

// sampleRawRuns returns n runs of 20 events and 40 KB, whose text compresses as prose does.
func sampleRawRuns(n int) []data.Run {
	random := rand.New(rand.NewPCG(3, 4))
	rows := make([]data.Run, n)
	for i, summary := range sampleRuns(n) {
		rows[i].Summary = summary
		for range 20 {
			var output []byte
			for len(output) < 2000 {
				output = fmt.Appendf(output, "word%d ", random.IntN(2000))
			}
			rows[i].Events = append(rows[i].Events, data.Event{Kind: data.ShellEvent, Text: string(output[:40]), Output: string(output)})
		}
	}
	return rows
}

func benchmark[R any](b *testing.B, table Table[R], rows []R) {
	src := bytes.NewReader(write(b, table, rows))
	b.Run("Write", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if err := table.Write(io.Discard, rows); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(src.Size()), "file-bytes")
	})
	rows = nil // or the collector's work on them would be counted below
	b.Run("Scan", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			for _, err := range table.Scan(src) {
				if err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}

func BenchmarkMillionRuns(b *testing.B)     { benchmark(b, Runs, sampleRuns(1e6)) }
func BenchmarkMillionVerdicts(b *testing.B) { benchmark(b, Verdicts, sampleVerdicts(1e6)) }
func BenchmarkThousandRuns(b *testing.B)    { benchmark(b, Runs, sampleRuns(1000)) }
func BenchmarkRawRuns200(b *testing.B)      { benchmark(b, RawRuns, sampleRawRuns(200)) }
func BenchmarkWidestSmall(b *testing.B)     { benchmark(b, Estimates, make([]data.Estimate, 20)) }
func BenchmarkNarrowSmall(b *testing.B)     { benchmark(b, Caveats, make([]data.Caveat, 20)) }

func BenchmarkExport(b *testing.B) {
	src := bytes.NewReader(write(b, Runs, sampleRuns(1e5)))
	for _, format := range []Format{CSV, JSONL, Arrow} {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := Export(io.Discard, format, src); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
