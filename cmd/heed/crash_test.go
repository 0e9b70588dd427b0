package main

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// steps import two files into the study s, and report on it.
var steps = [][]string{{"import", "s", "a.csv"}, {"import", "s", "b.csv"}, {"report", "s"}}

func machineWithRuns(t *testing.T) *machine {
	m := newMachine(t)
	m.writeRuns("a.csv", 2, 0, 3)
	m.writeRuns("b.csv", 2, 3, 3)
	m.heed("new", "s", "--from", "published")
	return m
}

// undisturbed returns the study that the steps leave, and how long each takes.
func undisturbed(t *testing.T) (string, []time.Duration) {
	m := machineWithRuns(t)
	var took []time.Duration
	for _, step := range steps {
		start := time.Now()
		m.heed(step...)
		took = append(took, time.Since(start))
	}
	return m.snapshot("s"), took
}

func TestKilledAtRandomMoments(t *testing.T) {
	t.Parallel()
	want, took := undisturbed(t)
	rounds := 8
	if testing.Short() {
		rounds = 1
	}
	random := rand.New(rand.NewPCG(2026, 1024))
	for round := range rounds {
		m := machineWithRuns(t)
		for i, step := range steps {
			for range 3 {
				cmd := m.command(step...)
				m.must(cmd.Start())
				time.Sleep(time.Duration(random.Int64N(int64(took[i]))))
				_ = cmd.Process.Kill() // it may have finished
				if code := exitCode(cmd.Wait()); code > 0 {
					t.Fatalf("round %d: after a kill, heed %v exited with %d", round, step, code)
				}
				m.heed("status", "s")
			}
			m.heed(step...)
		}
		m.heed("verify", "s")
		if diff := cmp.Diff(want, m.snapshot("s")); diff != "" {
			t.Fatalf("round %d:\n%s", round, diff)
		}
	}
}

func TestSeveralAtOnce(t *testing.T) {
	t.Parallel()
	want, _ := undisturbed(t)
	m := machineWithRuns(t)
	gc := []string{"gc", "--all"}
	for _, batch := range [][][]string{
		{steps[0], steps[1], steps[0], steps[1], steps[2], gc},
		{steps[2], steps[2], gc, steps[2]},
	} {
		var running []*exec.Cmd
		for _, args := range batch {
			cmd := m.command(args...)
			cmd.Stderr = new(strings.Builder)
			m.must(cmd.Start())
			running = append(running, cmd)
		}
		for _, cmd := range running {
			if err := cmd.Wait(); err != nil {
				t.Errorf("%v: %v\n%s", cmd.Args, err, cmd.Stderr)
			}
		}
	}
	m.heed("verify", "s")
	if diff := cmp.Diff(want, m.snapshot("s")); diff != "" {
		t.Error(diff)
	}
}
