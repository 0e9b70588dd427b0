package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/heed/heed/internal/textfile"
)

// maxProblems is how many different faults are listed before the work stops.
const maxProblems = 10

// problems collects the faults of one file, so that they can be fixed in one go.
type problems struct {
	path  string // empty for tables that came from no file
	list  []fault
	total int  // repeats included
	full  bool // a fault was left off the list
}

// A fault is a cause, the first line that has it, and how often it came again.
type fault struct {
	line    int
	cause   string
	repeats int
}

func (p *problems) problem(line int, format string, args ...any) {
	p.total++
	cause := fmt.Sprintf(format, args...)
	switch i := slices.IndexFunc(p.list, func(f fault) bool { return f.cause == cause }); {
	case i >= 0:
		p.list[i].repeats++
	case len(p.list) < maxProblems:
		p.list = append(p.list, fault{line: line, cause: cause})
	default:
		p.full = true
	}
}

func (p *problems) failed() bool { return p.total > 0 }

// err returns the faults in the order of their lines, or nil if there are none.
func (p *problems) err() error {
	slices.SortStableFunc(p.list, func(a, b fault) int { return cmp.Compare(a.line, b.line) })
	var errs []error
	add := func(line int, cause string) {
		if p.path == "" {
			errs = append(errs, errors.New(cause))
		} else {
			errs = append(errs, textfile.Errorf(p.path, line, "%s", cause))
		}
	}
	for _, f := range p.list {
		if f.repeats > 0 {
			f.cause += fmt.Sprintf(" (and %s like it)", plural(f.repeats, "more row"))
		}
		add(f.line, f.cause)
	}
	if p.full {
		add(0, fmt.Sprintf("stopped after %d problems; there are more", maxProblems))
	}
	return errors.Join(errs...)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// quote makes text from a file fit for a terminal: short, and free of escape codes.
func quote(s string) string {
	const most = 80
	if utf8.RuneCountInString(s) > most {
		return fmt.Sprintf("%.*q...", most, s)
	}
	return fmt.Sprintf("%q", s)
}

// quoteSome lists the first few names.
func quoteSome(names []string) string {
	const most = 8
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, quote(name))
	}
	list := strings.Join(quoted, ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}
