package stages

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/atomicfile"
	"github.com/heed/heed/internal/textfile"
	"github.com/heed/heed/internal/yamlfile"
	"github.com/heed/heed/prereg"
)

// Planned says what [Init] did with a study's plan.
type Planned struct {
	File     string   `json:"file"`
	Written  bool     `json:"written"`
	Unlisted []string `json:"unlisted"` // active rules that a kept plan leaves out
	Inactive []string `json:"inactive"` // levels of a kept plan that are no active rule
}

const (
	ruleFactor = "rule"
	sealPrefix = "# `heed init` keeps this plan in step with rules.yaml until you edit it. "

	rulesPlan = `version: 1
title: Do agents follow this repository's rules?
question: Does stating a rule make an agent more likely to follow it?

factors:%s
  - name: condition # baseline: the agent isn't told the rule; stated: it is
    levels: [baseline, stated]

analysis:
  contrasts:
    - id: rule-vs-none
      treatment: {label: with the rule stated, levels: [stated]}
      control: {label: without it, levels: [baseline]}
`
)

// Init makes dir a study of the active rules among those of its rules file. It
// replaces only a plan of its own that has no edits and no results.
func Init(dir string, rules *data.Rules) (*Planned, error) {
	for _, f := range gitFiles {
		if path := filepath.Join(dir, f.name); isAbsent(path) {
			if err := atomicfile.WriteBytes(path, []byte(f.content)); err != nil {
				return nil, err
			}
		}
	}
	var active []string
	for _, r := range rules.Rules {
		if r.Status == data.Active {
			active = append(active, r.ID)
		}
	}
	p := &Planned{File: filepath.Join(dir, planFile)}
	old, err := textfile.Read(p.File, yamlfile.MaxBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && isSealed(old) && !hasResults(dir):
		plan := planOf(active)
		if p.Written = !bytes.Equal(plan, old); p.Written {
			return p, atomicfile.WriteBytes(p.File, plan)
		}
		return p, nil
	case err != nil:
		return nil, err
	}
	plan, err := prereg.ParsePlan(p.File, old)
	if err != nil {
		return nil, err
	}
	for _, factor := range plan.Factors {
		if factor.Name == ruleFactor {
			p.Unlisted, p.Inactive = without(active, factor.Levels), without(factor.Levels, active)
		}
	}
	return p, nil
}

func isAbsent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func hasResults(dir string) bool { return len((&Study{folder: os.DirFS(dir)}).summaryFiles()) > 0 }

func without(ids, others []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(others, id) })
}

// planOf leaves the rule factor out if it would have no level.
func planOf(ids []string) []byte {
	var factor strings.Builder
	if len(ids) > 0 {
		factor.WriteString("\n  - name: " + ruleFactor + " # the id of a checkable rule in rules.yaml\n    levels:")
	}
	for _, id := range ids {
		factor.WriteString("\n      - " + strconv.Quote(id))
	}
	return seal(fmt.Appendf(nil, rulesPlan, factor.String()))
}

// seal heads a plan with its digest, so that any edit shows.
func seal(plan []byte) []byte {
	sum := sha256.Sum256(plan)
	return fmt.Appendf(nil, "%s%x\n%s", sealPrefix, sum[:4], plan)
}

func isSealed(text []byte) bool {
	_, plan, _ := bytes.Cut(text, []byte("\n"))
	return bytes.Equal(text, seal(plan))
}
