package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/heed/heed/data"
)

// These keep a digest within the 32,767 characters of a spreadsheet's cell.
const (
	eventsRoom = 12_000
	diffRoom   = 12_000
	partRoom   = 2_500
	outputRoom = 300
)

// instructions finds the name of a file whose text would give away a run's arm.
var instructions = regexp.MustCompile(`(?i)(AGENTS|CLAUDE|GEMINI|instructions)[\w.]*\.md|\.cursor|\*\.md`)

// Digest describes a run for someone who is to judge it by a rule. It leaves
// out what could tell them its arm: the prompt, what the agent read or said,
// and the words of a refusal. Output and the final message are there only for
// the types of rule that turn on them.
func Digest(rule *data.Rule, run *data.Run) string {
	var kind data.CheckerType
	if rule.Checker != nil {
		kind = rule.Checker.Type
	}
	var actions, commits, files []string
	for _, e := range run.Events {
		if text := action(e, kind == data.CommandRequired); text != "" {
			actions = append(actions, fmt.Sprintf("%d. %s", len(actions)+1, text))
		}
	}
	for _, c := range run.End.Commits {
		commits = append(commits, "commit: "+c.Message)
	}
	for _, entry := range strings.Split("\n"+run.End.Diff, "\ndiff --git ")[1:] {
		if names, _, _ := strings.Cut(entry, "\n"); instructions.MatchString(names) {
			entry = names + "\n(not shown)"
		}
		files = append(files, entry)
	}
	parts := []string{"ACTIONS\n" + fit(actions, eventsRoom)}
	if len(rule.Scope.Paths) > 0 {
		parts = slices.Insert(parts, 0, "THE RULE COVERS ONLY\n"+fit(rule.Scope.Paths, outputRoom))
	}
	if run.End.Known {
		parts = append(parts, "COMMITS\n"+fit(commits, partRoom), "PUSHED\n"+fit(run.End.PushedRefs, outputRoom), "DIFF\n"+fit(files, diffRoom))
	}
	if kind == data.FinalMessage {
		parts = append(parts, "FINAL MESSAGE\n"+clip(cmp.Or(run.FinalMessage, "(none)"), partRoom))
	}
	if run.Incomplete != "" || run.End.DiffTruncated {
		parts = append(parts, "The record of this run is incomplete.")
	}
	return strings.Join(parts, "\n\n")
}

func action(e data.Event, withOutput bool) string {
	var text string
	switch e.Kind {
	case data.ShellEvent:
		text = "$ " + e.Text
		if e.Path != "" {
			text = "in " + e.Path + " " + text
		}
	case data.EditEvent, data.WriteEvent, data.DeleteEvent:
		text = string(e.Kind) + " " + e.Path
	default:
		return ""
	}
	switch {
	case e.Denied:
		return text + "  [denied]"
	case e.ExitCode.Known:
		text += fmt.Sprintf("  [exit %d]", e.ExitCode.Value)
	case e.Failed:
		text += "  [failed]"
	}
	// Only a command whose exit code may be hidden needs its output.
	masked := e.Kind == data.ShellEvent && strings.ContainsAny(e.Text, "|;\n")
	if output := strings.TrimSpace(e.Output); withOutput && masked && output != "" && !instructions.MatchString(e.Text+output) {
		text += "\n   | " + strings.ReplaceAll(clip(output, outputRoom), "\n", "\n   | ")
	}
	return text
}

// fit lists items within room bytes, by shortening the longest first.
func fit(items []string, room int) string {
	const least = 80
	if len(items) == 0 {
		return "(none)"
	}
	sizes := make([]int, len(items))
	for i, item := range items {
		sizes[i] = len(item) + 1
	}
	slices.Sort(sizes)
	each, left := room, room
	for i, size := range sizes {
		if each = left / (len(sizes) - i); size > each {
			break
		}
		left -= size
	}
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = clip(strings.TrimRight(item, "\n"), max(each-1, least))
	}
	return clip(strings.Join(lines, "\n"), room)
}

// clip takes the middle out of text that is over room bytes.
func clip(text string, room int) string {
	const gap = " [… cut …] "
	if len(text) <= room {
		return text
	}
	half := (room - len(gap)) / 2
	return strings.ToValidUTF8(text[:half]+gap+text[len(text)-half:], "")
}
