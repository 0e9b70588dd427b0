package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

func (p *pass) observe(ctx context.Context, n *node) error {
	if err := p.loadUnits(n); err != nil {
		return err
	}
	var err error
	if p.runner.Observe {
		err = p.observeNew(ctx, n)
	}
	if len(n.product.Units) > 0 {
		p.study.set(n.entry(n.product))
	}
	if err == nil {
		n.settle(n.product)
	}
	return err
}

func (p *pass) loadUnits(n *node) error {
	var errs []error
	if n.product.Units, errs = p.study.storedUnits(n.Name, n.locked.Units); errs != nil {
		return manyErrors(errs)
	}
	return nil
}

// unobserved returns the units that are asked for and not stored, and says so.
func (p *pass) unobserved(ctx context.Context, n *node) (tasks []task, reason string, err error) {
	tasks, err = p.tasks(ctx, n)
	asked, stored := len(tasks), keysOf(n.product.Units)
	tasks = slices.DeleteFunc(tasks, func(t task) bool { return stored[t.key] })
	return tasks, fmt.Sprintf("%d of %s to observe", len(tasks), plural(asked, "unit")), err
}

func (p *pass) observeNew(ctx context.Context, n *node) error {
	tasks, reason, err := p.unobserved(ctx, n)
	if err != nil || len(tasks) == 0 {
		return err
	}
	if p.study.root == nil {
		return errors.New(reason + ", but the study is read-only; copy it to a folder that can be written")
	}
	p.start(n, reason)
	units, err := p.fanOut(ctx, n, tasks, func(t task) (Done, error) {
		return p.study.storeUnit(n.Name, t, func(s sink) ([]Artefact, error) {
			return n.job(s).do(ctx, t.Run)
		})
	})
	n.product.Units = append(n.product.Units, units...)
	slices.SortFunc(n.product.Units, byLabel)
	return err
}
