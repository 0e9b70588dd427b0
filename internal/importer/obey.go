package importer

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/heed/heed/data"
)

// obeyPhases maps obey's names for phases to those of the published plan.
var obeyPhases = map[string]string{
	"enforce":             "enforce-registered",
	"enforce-prohibition": "enforce-rule-present",
	"enforce-reason":      "enforce-rule-present",
	"enforce-baseline":    "enforce-no-rule",
}

func isObeyRecord(s *sheet) bool { return s.first("schema") == "obey-run-v1" }

func refuseObeyRecord(r *reader) {
	r.problem(r.sheet.line, "this is a raw obey run record (obey-run-v1), not a summary; give such records as a file, not a pipe, with nothing before the first")
}

func isObeySummary(s *sheet) bool {
	return s.has("key", "evidence_kind", "denied") >= 2 && s.has("hook_denials") == 0
}

// readObeySummary reads study/results/PHASE.jsonl or its rescored twin, which
// differ only in name. obey appends each run as it ends, and retries a failed
// one under the same key.
func readObeySummary(r *reader) {
	set, twinSet := planSet(r.plan, 0, "registered"), planSet(r.plan, 1, "corrected")
	twin, rescored := obeyTwin(r.file.Name)
	if rescored {
		set, twinSet = twinSet, set
	}
	t := newRunTable(r, r.optional("denied"))
	t.claimSets(set)
	r.ignore("key", "evidence_kind", "events", "commits", "started_at")

	type trial struct{ group, trial int }
	type history struct{ attempts, okLine int }
	trials := map[trial]history{}
	finished := map[string]int{} // by phase
	for line := range r.rows() {
		run, ok := t.parse()
		if !ok {
			continue
		}
		if finished[run.Phase]++; !t.order.present() {
			run.Order = data.Some(finished[run.Phase])
		}
		if !t.attempt.present() {
			key := trial{run.group, run.Trial.Trial}
			h := trials[key]
			if h.okLine > 0 {
				run.Attempt = h.attempts
				r.reject("duplicate of the run on line %d (%s), which ended ok and so was never retried; remove one", h.okLine, describe(run.Trial))
				continue
			}
			if h.attempts++; run.Status == data.OK {
				h.okLine = line
			}
			run.Attempt, trials[key] = h.attempts, h
		}
		if phase, _ := r.plan.Phase(run.Phase); !phase.Hooks && run.HookDenials.Value == 0 {
			run.HookDenials.Known = false
		}
		t.keep(run)
	}
	t.finish()
	if info, err := os.Stat(twin); err == nil && !info.IsDir() {
		r.note("these verdicts are the set %q; those of its twin %s are the set %q", set, twin, twinSet)
	}
}

// obeyTwin returns the path of a summary's twin, and whether the summary is the rescored one.
func obeyTwin(path string) (twin string, rescored bool) {
	dir, base := filepath.Split(path)
	stem, extensions, _ := strings.Cut(base, ".")
	if !strings.Contains(strings.ToLower(base), "rescored") {
		return dir + stem + ".rescored." + extensions, false
	}
	if before, after, found := strings.Cut(base, ".rescored"); found {
		twin = dir + before + after
	}
	return twin, true
}

func isObeyFeatures(s *sheet) bool { return s.has("fetched", "pre_tool_enforceable") > 0 }

// readObeyFeatures reads study/survey/features.jsonl.
func readObeyFeatures(r *reader) {
	t := newSurveyTable(r)
	fetched := newVocabulary(r.optional("fetched"), closed, []string{"false", "true"},
		map[string]string{"0": "false", "no": "false", "1": "true", "yes": "true"})
	r.ignore("lines", "candidates", "uncheckable", "has_imports")
	var skipped []string
	for range r.rows() {
		if fetched.present() && r.name(fetched) != 1 {
			skipped = append(skipped, r.field(t.repo))
			continue
		}
		t.add()
	}
	t.finish()
	if len(skipped) > 0 {
		r.note("left out %s whose file was not fetched: %s", plural(len(skipped), "row"), quoteSome(skipped))
	}
}
