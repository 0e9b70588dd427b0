package main

import (
	"os"
	"runtime"
	"syscall"
	"testing"
)

// measure times whole runs of the real program, and reports their peak memory.
func measure(b *testing.B, m *machine, cold bool, args ...string) {
	b.Helper()
	var peak int64
	for b.Loop() {
		if cold {
			b.StopTimer()
			m.must(os.RemoveAll(m.path("cache")))
			m.must(os.RemoveAll(m.path("out")))
			b.StartTimer()
		}
		cmd := m.command(args...)
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	if runtime.GOOS == "linux" {
		peak *= 1024
	}
	b.ReportMetric(float64(peak)/1e6, "peak-MB")
}

func BenchmarkReportPublished(b *testing.B) {
	m := newMachine(b)
	m.build()
	for _, state := range []string{"cold", "up-to-date"} {
		b.Run(state, func(b *testing.B) { measure(b, m, state == "cold", "report", "published", "--out", "out") })
	}
}

func BenchmarkReportMillionRuns(b *testing.B) {
	for _, shape := range []struct {
		name          string
		repos, trials int
	}{{"160-cells", 2, 6250}, {"72000-cells", 900, 14}} {
		b.Run(shape.name, func(b *testing.B) {
			m := newMachine(b)
			m.build()
			m.writeRuns("runs.csv", shape.repos, 0, shape.trials)
			m.heed("new", "s", "--from", "published")
			m.heed("import", "s", "runs.csv")
			measure(b, m, true, "report", "s", "--out", "out")
		})
	}
}
