package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"sync"
)

// A Job is what a running stage or unit reads and writes through. It is safe
// for concurrent use. A failed call fails the job even if its error is ignored.
type Job struct {
	inputs   map[string]product
	previous []Artefact
	sink     sink // nil while units are listed

	mu      sync.Mutex
	names   map[string]bool
	outputs []Artefact
	err     error
}

// A sink stores one output.
type sink func(name string, fill func(io.Writer) error) (Artefact, error)

// Input returns the outputs of one of the stage's inputs, sorted by name. If
// that input fans out, they are the artefacts of [Job.Units].
func (j *Job) Input(stage string) []Artefact { return j.input(stage).artefacts() }

// Units returns the units of one of the stage's inputs, sorted by label and
// then key. A record gets only those that it has not yet folded in.
func (j *Job) Units(stage string) []Done { return cloneUnits(j.input(stage).Units) }

// Previous returns a record's outputs so far, sorted by name. The record must
// write or keep each of them.
func (j *Job) Previous() []Artefact { return slices.Clone(j.previous) }

// Write makes the output called name from whatever fill writes.
func (j *Job) Write(name string, fill func(io.Writer) error) error {
	if j.sink == nil {
		return j.fail(errors.New("a stage's Units function may not write"))
	}
	if err := cmp.Or(checkName(name), j.claim(name)); err != nil {
		return j.fail(err)
	}
	a, err := j.sink(name, fill)
	if err != nil {
		return j.fail(fmt.Errorf("writing %s: %w", name, err))
	}
	j.add(a)
	return nil
}

// Keep carries one of [Job.Previous] over unchanged.
func (j *Job) Keep(a Artefact) {
	i := slices.IndexFunc(j.previous, a.same)
	if i < 0 {
		_ = j.fail(fmt.Errorf("can't keep %s: it is not a previous output", a.Name))
	} else if j.fail(j.claim(a.Name)) == nil {
		j.add(j.previous[i])
	}
}

func (j *Job) input(stage string) product {
	p, ok := j.inputs[stage]
	if !ok {
		_ = j.fail(fmt.Errorf("%q is not among its inputs", stage))
	}
	return p
}

func (j *Job) claim(name string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.names[name] {
		return fmt.Errorf("two outputs are named %s", name)
	}
	if j.names == nil {
		j.names = make(map[string]bool)
	}
	j.names[name] = true
	return nil
}

func (j *Job) add(a Artefact) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.outputs = append(j.outputs, a)
}

// fail remembers the job's first error, and returns err.
func (j *Job) fail(err error) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.err = cmp.Or(j.err, err)
	return err
}

// do runs fn and returns the outputs that it made.
func (j *Job) do(ctx context.Context, fn func(context.Context, *Job) error) (outputs []Artefact, err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("panic: %v\n%s", v, debug.Stack())
		}
	}()
	if err := fn(ctx, j); err != nil {
		return nil, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	slices.SortFunc(j.outputs, byName)
	return j.outputs, j.err
}

func cloneUnits(units []Done) []Done {
	units = slices.Clone(units)
	for i := range units {
		units[i].Artefacts = slices.Clone(units[i].Artefacts)
	}
	return units
}
