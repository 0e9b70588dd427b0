// Package pipeline runs a graph of stages over a content-addressed store.
//
// What must last lives in a study folder: observed units under raw/, the files
// of records, and heed.lock, which names the digest of each. What can be made
// again lives in a cache that is never trusted and may vanish at any moment.
// Only content decides what runs: file times, paths and hosts mean nothing.
//
// A process may be killed at any point, and several may share a study or a
// cache. The package knows nothing of what the stages compute.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Kind says when a stage runs and where its outputs are kept.
type Kind string

const (
	// Observation is for what is costly or unrepeatable. Each of its units runs
	// once and is kept for ever. Its result is every unit ever stored, not
	// only those asked for now.
	Observation Kind = "observation"

	// Record folds what is new in its inputs into files of the study folder,
	// at the paths that its outputs name. Folding in several steps must give
	// the same bytes as folding all at once.
	Record Kind = "record"

	// Derivation is a pure function of its parameters, its inputs and the
	// running program. Its outputs are cached.
	Derivation Kind = "derivation"
)

func (k Kind) valid() bool { return k == Observation || k == Record || k == Derivation }

// A Param is a setting that a result depends on. The order of params is immaterial.
type Param struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Stage is one node of a graph. An observation has Units, a record has Run,
// and a derivation has either.
type Stage struct {
	Name   string // letters, digits, '_', '-' and '.'
	Kind   Kind
	Params []Param
	Inputs []string // names of other stages

	// Run makes the stage's outputs with [Job.Write].
	Run func(context.Context, *Job) error

	// Units lists the stage's units in the order in which they should start.
	// It must have no effects: [Runner.Status] calls it too.
	Units func(context.Context, *Job) ([]Unit, error)
}

// A Unit is a part of a stage that is run and kept on its own.
type Unit struct {
	Label string // for people; no part of any key

	// Params identify the unit within its stage: of several with equal Params
	// only the first counts. They are the whole key of an observed unit.
	Params []Param

	// Reads, if not empty, lists the only inputs that a derivation's unit
	// depends on, so that it stays cached while the others change. Its Job
	// then offers no inputs.
	Reads []Artefact

	// Repeatable says that an observed unit's Params fix its bytes, so it is run
	// again to bring it back to a copy of the study that lacks it.
	Repeatable bool

	Run func(context.Context, *Job) error
}

// A Graph is a checked set of stages.
type Graph struct {
	stages []Stage // each after its inputs, and otherwise as given
}

// New checks stages and joins them into a graph.
func New(stages ...Stage) (*Graph, error) {
	byName := make(map[string]Stage, len(stages))
	for _, s := range stages {
		if _, dup := byName[s.Name]; dup {
			return nil, fmt.Errorf("two stages are named %q", s.Name)
		}
		s.Params = sortedParams(s.Params)
		s.Inputs = slices.Compact(slices.Sorted(slices.Values(s.Inputs)))
		if err := s.check(); err != nil {
			return nil, fmt.Errorf("stage %q: %w", s.Name, err)
		}
		byName[s.Name] = s
	}

	g := new(Graph)
	placed := make(map[string]bool)
	var place func(name string, trail []string) error
	place = func(name string, trail []string) error {
		if placed[name] {
			return nil
		}
		if i := slices.Index(trail, name); i >= 0 {
			return fmt.Errorf("stages form a cycle: %s -> %s", strings.Join(trail[i:], " -> "), name)
		}
		for _, in := range byName[name].Inputs {
			if _, ok := byName[in]; !ok {
				return fmt.Errorf("stage %q: unknown input %q", name, in)
			}
			if err := place(in, append(trail, name)); err != nil {
				return err
			}
		}
		placed[name] = true
		g.stages = append(g.stages, byName[name])
		return nil
	}
	for _, s := range stages {
		if err := place(s.Name, nil); err != nil {
			return nil, err
		}
	}
	return g, nil
}

var stageName = regexp.MustCompile(`^\w[\w.-]*$`)

func (s Stage) check() error {
	switch {
	case !stageName.MatchString(s.Name):
		return errors.New("a name is made of letters, digits, '_', '-' and '.'")
	case !s.Kind.valid():
		return fmt.Errorf("unknown kind %q", s.Kind)
	case (s.Run == nil) == (s.Units == nil):
		return errors.New("needs either Run or Units")
	case s.Kind == Observation && s.Units == nil:
		return errors.New("an observation needs Units")
	case s.Kind == Record && s.Run == nil:
		return errors.New("a record needs Run")
	}
	for i := 1; i < len(s.Params); i++ {
		if s.Params[i].Name == s.Params[i-1].Name {
			return fmt.Errorf("two params are named %q", s.Params[i].Name)
		}
	}
	return nil
}

// upTo returns the targets and all that they need; with no targets, every stage.
func (g *Graph) upTo(targets []string) ([]Stage, error) {
	if len(targets) == 0 {
		return g.stages, nil
	}
	var names []string
	for _, s := range g.stages {
		names = append(names, s.Name)
	}
	for _, t := range targets {
		if !slices.Contains(names, t) {
			return nil, fmt.Errorf("no stage is named %q; there are %s", t, strings.Join(names, ", "))
		}
	}
	needed := slices.Clone(targets)
	for _, s := range slices.Backward(g.stages) {
		if slices.Contains(needed, s.Name) {
			needed = append(needed, s.Inputs...)
		}
	}
	return slices.DeleteFunc(slices.Clone(g.stages), func(s Stage) bool {
		return !slices.Contains(needed, s.Name)
	}), nil
}

func sortedParams(params []Param) []Param {
	return slices.SortedStableFunc(slices.Values(params), func(a, b Param) int {
		return strings.Compare(a.Name, b.Name)
	})
}
