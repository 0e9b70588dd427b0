package pipeline

import (
	"context"
	"fmt"
	"slices"
)

// unitMark identifies a unit of n among all that a record has folded in. An
// observed unit never changes; a derived one is new whenever its bytes are.
func (n *node) unitMark(u Done) Key {
	h := hashOf("folded unit").text(n.Name).hash(u.Key)
	if n.Kind != Observation {
		h = h.artefacts(u.Artefacts)
	}
	return h.key()
}

func (n *node) outputMark(a Artefact) Key {
	return hashOf("folded output").text(n.Name).text(a.Name).hash(a.Digest).key()
}

// A batch is a part of a record's inputs.
type batch struct {
	inputs  map[string]product // the units in the batch, and all outputs
	marks   []Key
	reasons []string
}

// batch selects what the record n has, or has not, folded in.
func (n *node) batch(folded bool) batch {
	b := batch{inputs: make(map[string]product)}
	pick := func(mark Key) bool {
		if _, found := slices.BinarySearchFunc(n.locked.Folded, mark, byKey); found != folded {
			return false
		}
		b.marks = append(b.marks, mark)
		return true
	}
	newUnits := 0
	for _, in := range n.inputs {
		part := product{Outputs: in.product.Outputs}
		for _, u := range in.product.Units {
			if pick(in.unitMark(u)) {
				part.Units = append(part.Units, u)
			}
		}
		newUnits += len(part.Units)
		before := len(b.marks)
		for _, a := range part.Outputs {
			pick(in.outputMark(a))
		}
		if count := len(b.marks) - before; count > 0 {
			b.reasons = append(b.reasons, fmt.Sprintf("%s of %s to fold", plural(count, "new output"), in.Name))
		}
		b.inputs[in.Name] = part
	}
	if newUnits > 0 {
		b.reasons = append(b.reasons, plural(newUnits, "new unit")+" to fold")
	}
	return b
}

// fold brings a record up to date. In a read-only study the new files last
// only as long as the result.
func (p *pass) fold(ctx context.Context, n *node) error {
	b := n.batch(false)
	if len(b.marks) == 0 {
		n.settle(n.locked.product)
		return nil
	}
	p.start(n, b.reasons...)
	j := &Job{inputs: b.inputs, previous: n.locked.Outputs, sink: p.study.stage}
	if p.study.root == nil {
		j.sink = p.scratch().write
	}
	outputs, err := p.exec(ctx, j, n.Run)
	if err != nil {
		return err
	}
	for _, old := range j.previous {
		if _, ok := slices.BinarySearchFunc(outputs, old, byName); !ok {
			return fmt.Errorf("a record only grows, but %s was neither written nor kept", old.Name)
		}
	}
	e := n.entry(product{Outputs: outputs})
	e.Folded = slices.Concat(n.locked.Folded, b.marks)
	slices.SortFunc(e.Folded, byKey)
	if p.study.root != nil {
		if err := p.study.commit(e); err != nil {
			return err
		}
	}
	n.settle(e.product)
	return nil
}

// scratch returns a cache that finds and keeps nothing.
func (p *pass) scratch() cache { return newCache("", p.held) }
