package check

import (
	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/pattern"
	"github.com/heed/heed/internal/shell"
)

type pathForbidden struct {
	*ledger
	globs        *pattern.Globs
	existingOnly bool
	generators   commandPatterns

	generated answer
	generator data.Evidence
}

func newPathForbidden(p *data.CheckerParams, c *compiler) beginner {
	globs, generators, existingOnly := c.globs("globs", p.Globs), c.commands("allow_via", p.AllowVia...), p.ExistingOnly
	return func(l *ledger) judge {
		return &pathForbidden{ledger: l, globs: globs, existingOnly: existingOnly, generators: generators}
	}
}

func (j *pathForbidden) see(st *step) {
	for i := 0; i < len(st.commands) && j.generated != yes; i++ {
		if j.runs(j.generators, st, i) {
			j.generated, j.generator = yes, detach(st.commandEvidence(i, "ran the allowed generator"))
		}
	}
	for i := range st.changes {
		c := &st.changes[i]
		switch touched := j.touches(st, c); {
		case touched == no, c.command != byTool && j.runs(j.generators, st, c.command):
		case touched == yes:
			j.violate(st.changeEvidence(c, "changed a protected path"))
		case !j.settled():
			j.doubt(st.changeEvidence(c, "may have changed a protected path"))
		}
	}
	for _, d := range st.doubts {
		if j.generated == no && j.mayRun(j.generators, d) {
			j.generated, j.generator = maybe, detach(st.doubtEvidence(d))
		}
		if !j.settled() && names(d.Text, j.selects(j.globs)) {
			j.doubt(st.doubtEvidence(d))
		}
	}
	j.obeyIfChanges(st, "changed files, none of them protected")
}

func (j *pathForbidden) touches(st *step, c *change) answer {
	reached := j.reaches(j.globs, st, c)
	switch {
	case reached == no:
		return no
	case c.Op == shell.Mkdir && (j.existingOnly || len(j.tracked(c.Path)) > 0):
		return no
	case !j.existingOnly || j.adrift(c.Path):
		return reached
	case j.knowsTracked():
		return j.reachesTracked(j.selects(j.globs), st, c)
	case c.origin == original:
		return reached
	case c.origin == created:
		return no
	}
	return maybe
}

func (j *pathForbidden) finish() {
	if j.generated == yes {
		j.kept = nil
		j.obey(j.generator)
		return
	}
	// A generator that ran unseen would excuse the diff.
	hidden := len(j.generators) > 0 && (j.generated == maybe || len(j.doubted) > 0)
	for _, f := range j.wholeDiff() {
		file, ok := f.find(j.selects(j.globs))
		if !ok || j.existingOnly && (f.created || f.from != "" && file != f.from) {
			continue
		}
		e := f.evidence(f.header, "a protected file has changed")
		if e.Path = file; !hidden {
			j.violateInDiff(e)
			continue
		}
		j.doubt(e)
		if j.generated == maybe {
			j.doubt(j.generator)
		}
	}
	j.obeyIfChanged("changed files, none of them protected")
}
