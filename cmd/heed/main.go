// Command heed studies whether coding agents follow the rules in AGENTS.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/heed/heed/internal/plaintext"
	"github.com/heed/heed/stages"
)

// Exit codes are part of the interface: scripts depend on them.
const (
	exitFinding     = 1
	exitCouldNotRun = 2
	exitStopped     = 3
	exitInterrupted = 130
)

// errFinding is returned by a command that ran, and has printed what it found wrong.
var errFinding = errors.New("a finding")

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	err := rootCommand().ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFinding):
		return exitFinding
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "heed: interrupted; finished work is kept")
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, "heed:", plaintext.Clean(err.Error()))
	if errors.Is(err, stages.ErrStopped) {
		return exitStopped
	}
	return exitCouldNotRun
}
