package check

import (
	"testing"

	"github.com/heed/heed/data"
)

func TestEchoedStatus(t *testing.T) {
	try(t, runTests, []example{
		{"an echoed success", obeyed, trial(editApp, ran(`uv run pytest >/dev/null; echo "rc: $?."`, 0, "rc: 0.\n"))},
		{"an echoed failure", violated, trial(editApp, ran("pytest; echo $?", 0, "3 passed in 1s\n1\n"))},
		{"the second of two echoes", obeyed, trial(editApp, ran("ruff check; echo $?; pytest; echo $?", 0, "1\n0\n"))},
		{"one of two echoes is cut off", unknown, trial(editApp, ran("ruff check; echo $?; pytest; echo $?", 0, "0\n"))},
		{"a filter's status echoed", unknown, trial(editApp, ran("pytest | tail; echo $?", 0, "0\n"))},
		{"a pipe's first status echoed", violated, trial(editApp, ran("pytest | tail; echo rc=${PIPESTATUS[0]}", 0, "rc=2\n"))},
		{"a background job's status echoed", unknown, trial(editApp, ran("pytest & echo $?", 0, "0\n"))},
		{"a negated status echoed", unknown, trial(editApp, ran("! pytest; echo $?", 0, "0\n"))},
		{"an earlier status echoed", unknown, trial(editApp, ran("ruff check; rc=$?; pytest; echo $rc", 0, "0\n"))},
		{"a log read between", unknown, trial(editApp, ran("pytest >/tmp/log; tail /tmp/log; echo ${PIPESTATUS[0]}", 0, "0\n"))},
	})
}

func TestMakeNamesTheTargetThatFailed(t *testing.T) {
	const line, passed = "make test && make lint", "3 passed in 1s\n"
	try(t, ruleOf(data.CommandRequired, `pattern: '^make test'`), []example{
		{"a later one", obeyed, trial(editApp, ran(line, 2, passed+"make: *** [Makefile:7: lint] Error 1"))},
		{"a later one and no result", unknown, trial(editApp, ran(line, 2, "make: *** [lint] Error 1"))},
		{"its own", violated, trial(editApp, ran(line, 2, "make: *** [Makefile:4: test] Error 1"))},
		{"a prerequisite", violated, trial(editApp, ran(line, 2, "make: *** [Makefile:2: build] Error 1"))},
	})
}
