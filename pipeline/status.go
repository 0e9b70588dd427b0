package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Status says for each stage whether [Runner.Run] would run it, and why. It
// writes nothing, and of the stages' code it calls only observations' Units.
// Units still to observe are reported whether or not r.Observe is set.
func (r *Runner) Status(ctx context.Context, g *Graph) ([]Outcome, error) {
	p, err := r.begin(ctx, g, false)
	if err != nil {
		return nil, err
	}
	defer p.end()
	defer p.held.close()
	if err := p.holdRecords(g); err != nil {
		return nil, err
	}
	if err := p.walk(ctx, g.stages, p.predict); err != nil {
		return nil, err
	}
	return p.result(g.stages).Stages, nil
}

func (p *pass) predict(ctx context.Context, n *node) error {
	blocked := n.blocked()
	var made product
	switch n.Kind {
	case Observation:
		if err := p.loadUnits(n); err != nil {
			return err
		}
		made = n.product
		if blocked == nil {
			tasks, reason, err := p.unobserved(ctx, n)
			if err != nil {
				return err
			}
			if len(tasks) > 0 {
				n.reasons = []string{reason}
			}
		}
	case Record:
		made, n.reasons = n.locked.product, n.batch(false).reasons
	case Derivation:
		made, n.reasons = p.lookUp(n)
	}
	switch {
	case n.reasons != nil:
		n.state = WouldRun
	case blocked != nil:
		n.state = Waits
		for _, name := range blocked {
			n.reasons = append(n.reasons, "waits on "+name+", runs only if its output changes")
		}
	default:
		n.settle(made)
	}
	return nil
}

var mermaidShapes = map[Kind]string{
	Observation: `(["%s"])`,
	Record:      `[("%s")]`,
	Derivation:  `["%s"]`,
}

// Mermaid draws g as a Mermaid flowchart, with a shape for each kind of stage
// and the states in outcomes, which may be nil.
func Mermaid(g *Graph, outcomes []Outcome) string {
	var b strings.Builder
	b.WriteString("flowchart LR\n")
	ids := make(map[string]int) // a name such as "end" would be a keyword
	for id, s := range g.stages {
		ids[s.Name] = id
		label, class := s.Name, ""
		if i := slices.IndexFunc(outcomes, func(o Outcome) bool { return o.Stage == s.Name }); i >= 0 {
			label += "<br/>" + string(outcomes[i].State)
			if outcomes[i].State != UpToDate {
				class = ":::pending"
			}
		}
		fmt.Fprintf(&b, "  s%d"+mermaidShapes[s.Kind]+"%s\n", id, label, class)
		for _, in := range s.Inputs {
			fmt.Fprintf(&b, "  s%d --> s%d\n", ids[in], id)
		}
	}
	b.WriteString("  classDef pending stroke:#d97706,stroke-width:3px\n")
	return b.String()
}
