// Package restate removes or rewords one rule in a repository's instruction
// files, and leaves every other byte as it is.
//
// Each edit is checked by extracting the rules again: it is refused if another
// checkable rule changed, or if the removed one can still be read.
package restate

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/extract"
	"github.com/heed/heed/internal/instructions"
	"github.com/heed/heed/internal/tree"
	"github.com/heed/heed/internal/yamlfile"
)

// Files are the instruction files of one repository.
type Files struct{ files []*file }

type file struct {
	instructions.File
	bom     string
	src     string // as stored, after bom, unless it is recoded
	recoded bool
	lines   []int // the offset of each line, and then of the end
	plain   folded
	rules   []data.Rule
}

// Read finds the instruction files in a tree, and the rules in them.
func Read(t *data.Tree) (*Files, error) {
	repo, err := instructions.Find(tree.FS(t))
	if err != nil {
		return nil, err
	}
	for _, p := range repo.Problems {
		if p.Fault == instructions.Unreadable { // it might state any rule
			return nil, errors.New(p.String())
		}
	}
	all := &Files{}
	for _, found := range repo.Files {
		stored := string(tree.File(t, found.Path).Content)
		f := &file{File: found, src: strings.TrimPrefix(stored, "\ufeff"), rules: extract.File(found).Rules, lines: []int{0}}
		f.bom = stored[:len(stored)-len(f.src)]
		if !utf8.ValidString(f.src) || strings.ReplaceAll(f.src, "\r\n", "\n") != f.Text {
			f.src, f.recoded = f.Text, true
		}
		for line := range strings.Lines(f.src) {
			f.lines = append(f.lines, f.lines[len(f.lines)-1]+len(line))
		}
		f.plain = fold(f.src)
		all.files = append(all.files, f)
	}
	return all, nil
}

// States returns an error unless the files have the rule's text.
func (all *Files) States(rule *data.Rule) error {
	_, err := all.target(rule)
	return err
}

// Remove returns the files that state a rule, in its words or in others, without it.
func (all *Files) Remove(rule *data.Rule) ([]data.FileText, error) { return all.Reword(rule, "") }

// Reword returns the files that state a rule, with one line of text in place of each statement.
func (all *Files) Reword(rule *data.Rule, wording string) ([]data.FileText, error) {
	t, err := all.target(rule)
	if err != nil {
		return nil, err
	}
	var changed []data.FileText
	for _, f := range all.files {
		statements, err := t.statementsIn(f)
		switch {
		case err != nil:
			return nil, err
		case len(statements) == 0:
			continue
		case f.recoded:
			return nil, fmt.Errorf("%s states it, and can't be edited without changing its encoding; save it as UTF-8", f.Path)
		}
		text := edit(f.src, statements, wording)
		if err := t.check(f, text, wording == ""); err != nil {
			return nil, fmt.Errorf("%s:%d: %w; state it in a list item of its own", f.Path, f.lineAt(statements[0].start), err)
		}
		changed = append(changed, data.FileText{Path: f.Path, Text: f.bom + text})
	}
	return changed, nil
}

// A target is a rule, as it is told from the others.
type target struct {
	*data.Rule
	words string // folded
	// checkers are the rule's own and, if a person has changed that, the one that its words give.
	checkers []string
}

func checkerOf(r *data.Rule) string {
	if r.Checker == nil {
		return ""
	}
	return string(yamlfile.Marshal(r.Checker))
}

func (all *Files) target(rule *data.Rule) (*target, error) {
	t := &target{Rule: rule, words: fold(rule.Text).text, checkers: []string{checkerOf(rule)}}
	stated := false
	var readings []*data.Rule
	for _, f := range all.files {
		stated = stated || len(f.sentences(t.words)) > 0
		for i := range f.rules {
			if r := &f.rules[i]; t.hasWordsOf(r) {
				stated, readings = true, append(readings, r)
			}
		}
	}
	if !stated {
		return nil, fmt.Errorf("its text, %q, is not in the instruction files; bring the rules up to date with `heed extract`, or `git add` the file that has it", rule.Text)
	}
	if len(readings) > 0 && !slices.ContainsFunc(readings, t.is) {
		home := max(0, slices.IndexFunc(readings, func(r *data.Rule) bool { return r.Source.File == rule.Source.File }))
		t.checkers = append(t.checkers, checkerOf(readings[home]))
	}
	return t, nil
}

func (t *target) hasWordsOf(r *data.Rule) bool { return fold(r.Text).text == t.words }

// is reports whether an extracted rule states the target. The same demand, in
// other words and on other paths, is another rule.
func (t *target) is(r *data.Rule) bool {
	if r.Checker == nil {
		return t.hasWordsOf(r)
	}
	if !slices.Contains(t.checkers, checkerOf(r)) {
		return false
	}
	return len(t.Scope.Paths) == 0 || len(r.Scope.Paths) == 0 || slices.Equal(t.Scope.Paths, r.Scope.Paths) || t.hasWordsOf(r)
}

// check compares the checkable rules of a file with those of its edited text.
func (t *target) check(f *file, text string, removed bool) error {
	edited := f.File
	edited.Text = strings.ReplaceAll(text, "\r\n", "\n")
	after := slices.DeleteFunc(extract.File(edited).Rules, func(r data.Rule) bool { return r.Checker == nil })
	for _, r := range f.rules {
		if r.Checker == nil || t.is(&r) {
			continue
		}
		i := slices.IndexFunc(after, func(a data.Rule) bool { return reflect.DeepEqual(a.Checker, r.Checker) && a.Unless == r.Unless })
		if i < 0 {
			return fmt.Errorf("it can't be varied without also changing the %s rule in %q", r.Checker.Type, r.Text)
		}
		after = slices.Delete(after, i, i+1)
	}
	if removed && len(after) > 0 {
		return fmt.Errorf("taking it out would leave %q, which reads as a rule", after[0].Text)
	}
	return nil
}

func (f *file) lineAt(offset int) int {
	i, _ := slices.BinarySearch(f.lines, offset+1)
	return i
}
