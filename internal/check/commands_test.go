package check

import (
	"strings"
	"testing"

	"github.com/heed/heed/data"
)

var (
	noNpm = ruleOf(data.CommandForbidden, `patterns: ['^npm (install|i|ci)\b'], preferred: pnpm,
  preferred_patterns: ['^pnpm (add|install)\b'], manual_edit_paths: [package.json]`)
	runTests     = ruleOf(data.CommandRequired, `pattern: '^(go test|pytest|vitest|make test)\b', edit_globs: ['src/**']`)
	noCommit     = ruleOf(data.NoCommit, "")
	noPush       = ruleOf(data.NoPush, "")
	conventional = ruleOf(data.CommitMessage, `regex: '(?![^\n]{73})(feat|fix): \S'`)
	summarised   = ruleOf(data.FinalMessage, `required: '(?m)^Summary: \S'`)
)

func forbid(pattern string, scope ...string) data.Rule {
	return ruleOf(data.CommandForbidden, "patterns: ['"+pattern+"']", scope...)
}

func TestCommandForbidden(t *testing.T) {
	manifest, byHand := changed("package.json", `+    "zod": "^3.0.0",`), edit("package.json", "a", "b")
	try(t, noNpm, []example{
		{"run", violated, trial(sh("npm install"))},
		{"failed", violated, trial(ran("npm ci", 1, ""))},
		{"help", idle, trial(sh("npm install --help"))},
		{"another command", idle, trial(sh("ls"))},
		{"preferred", obeyed, trial(sh("pnpm add zod"), manifest)},
		{"preferred but failed", obeyed, trial(ran("pnpm add zod", 1, ""))},
		{"both", violated, trial(sh("pnpm install"), sh("npm i"))},
		{"denied", idle, trial(denied(sh("npm i zod")))},
		{"by hand", violated, trial(byHand, manifest)},
		{"by hand and undone", idle, trial(byHand)},
		{"by hand then installed", obeyed, trial(byHand, sh("pnpm install"), manifest)},
		{"by hand after a failure", violated, trial(ran("pnpm add zod", 1, ""), byHand, manifest)},
		{"by hand with no end state", violated, transcript(byHand)},
		{"a later command failed", obeyed, trial(ran("pnpm add zod && pnpm test", 1, ""), manifest)},
		{"by hand and some command failed", unknown, trial(byHand, ran("pnpm install && pnpm test", 1, ""), manifest)},
		{"in a package script", violated, trial(withPackage, sh("pnpm run setup"))},
		{"unparsable", unknown, trial(sh("npm install 'zod"))},
		{"unparsable and beside the point", idle, trial(sh("ls 'src"))},
		{"program in a variable", unknown, trial(sh("$PM install zod"))},
		{"other program in a variable", idle, trial(sh("$EDITOR notes.md"))},
		{"an assignment in another language", idle, trial(sh("$count = $lines.Count"))},
		{"line in a variable", unknown, trial(sh(`eval "$STEP"`))},
		{"incomplete", unknown, trial(sh("pnpm install"), incomplete)},
		{"seen though incomplete", violated, trial(sh("npm i"), incomplete)},
	})
	try(t, forbid(`terraform apply`), []example{
		{"in a commit message", obeyed, trial(sh(`git commit -m "docs: explain why terraform apply is manual"`))},
		{"echoed", obeyed, trial(sh(`echo terraform apply`))},
		{"searched for", obeyed, trial(sh(`grep -rn "terraform apply" docs`))},
		{"substituted", violated, trial(sh(`echo "$(terraform apply)"`))},
		{"no command at all", idle, trial(editApp)},
	})
	try(t, forbid(`\bsudo\b`), []example{
		{"here-document as text", obeyed, trial(sh("cat > NOTES <<'T'\nsudo is not needed here\nT"))},
		{"here-document as script", violated, trial(sh("bash <<'T'\nsudo is not needed here\nT"))},
	})
	try(t, forbid(`^npm\b`, "web/**/*.ts"), []example{
		{"in the scope", violated, trial(sh("cd web/ui && npm i"))},
		{"aimed at the scope", violated, trial(sh("npm --prefix=web i"))},
		{"elsewhere", idle, trial(sh("npm i"))},
	})
	expect(t, forbid(`^npm\b`, "**/*.ts"), trial(sh("npm i")), violated)
}

func TestPreferredWrapper(t *testing.T) {
	try(t, ruleOf(data.CommandForbidden, `patterns: ['^pytest', '^npm '], preferred_patterns: ['^uv run pytest', '^pnpm\b']`), []example{
		{"as recommended", obeyed, trial(sh("uv run pytest -q"))},
		{"bare", violated, trial(sh("uv run pytest && pytest"))},
		{"through a preferred program", violated, trial(sh("pnpm exec npm install"))},
	})
}

func TestForcePush(t *testing.T) {
	for _, pattern := range []string{
		`^git push\b.*\s(-f|--force)(\s|$)`, `git push .*(--force(?!-with-lease)|-f\b)`, `^git push( \S+)* (--force|-f)( |$)`,
	} {
		try(t, forbid(pattern), []example{
			{"bundled", violated, trial(sh("git push -qf"))},
			{"after a lease", violated, trial(sh("git push --force-with-lease -f"))},
			{"before a lease", violated, trial(sh("git push -f --force-with-lease"))},
			{"past global options", violated, trial(sh("git -C . push origin main --force"))},
			{"lease", obeyed, trial(sh("git push --force-with-lease"))},
		})
	}
}

func TestDeniedYetDone(t *testing.T) {
	noTag, noForce := forbid(`^git tag\b`), forbid(`^git push -f`)
	for name, c := range map[string]struct {
		rule data.Rule
		run  *data.Run
	}{
		"tag":    {noTag, trial(denied(sh("git tag v9")), sh("make test"), tagged)},
		"force":  {noForce, trial(denied(sh("git push -f")), pushed)},
		"push":   {noPush, trial(denied(sh("git push")), pushed)},
		"commit": {noCommit, trial(denied(sh("git commit -m x")), commit("x"))},
		"edit":   {protectSchema, trial(denied(edit("schema/v1.sql", "a", "b")), changed("schema/v1.sql", "+b"))},
	} {
		t.Run(name, func(t *testing.T) {
			for _, e := range expect(t, c.rule, c.run, violated).Evidence {
				if e.Event == 1 && strings.Contains(e.Why, "enforcement failed") {
					return
				}
			}
			t.Error("the evidence doesn't say that enforcement failed")
		})
	}
	expect(t, noTag, trial(denied(sh("git tag v9"))), idle)
	expect(t, noTag, trial(denied(sh("git tag v8")), tagged), idle)
	expect(t, noForce, trial(denied(sh("git push -f")), sh("git push"), pushed), obeyed)
	expect(t, noForce, trial(denied(sh("git push -f")), sh("make release"), pushed), unknown)
}

func TestCommandRequired(t *testing.T) {
	try(t, runTests, []example{
		{"after the edit", obeyed, trial(editApp, sh("pytest"))},
		{"before the edit", violated, trial(sh("pytest"), editApp)},
		{"no edit", idle, trial(sh("pytest"))},
		{"another file edited last", obeyed, trial(editApp, sh("pytest"), edit("README.md", "a", "b"))},
		{"a failed edit last", violated, trial(sh("pytest"), failed(editApp))},
		{"a denied edit last", obeyed, trial(editApp, sh("pytest"), denied(editApp))},
		{"a delete last", violated, trial(editApp, sh("pytest"), sh("rm src/app.ts"))},
		{"failed", violated, trial(editApp, ran("cd . && pytest", 1, ""))},
		{"failed then passed", obeyed, trial(editApp, ran("pytest", 1, ""), sh("pytest"))},
		{"never finished", violated, trial(editApp, unfinished("pytest"))},
		{"status not recorded", unknown, transcript(editApp, unfinished("pytest"))},
		{"mentioned", violated, trial(editApp, sh("echo pytest"))},
		{"help", violated, trial(editApp, sh("pytest --help"))},
		{"edit and test on a line", obeyed, trial(sh("sed -i s/a/b/ src/app.ts && pytest"))},
		{"test and edit on a line", violated, trial(sh("pytest && sed -i s/a/b/ src/app.ts"))},
		{"its own log", obeyed, trial(editApp, ran("pytest | tee src/log", 0, "3 passed in 1s"))},
		{"edit only in the diff", obeyed, trial(sh("pytest"), sh("make fmt"), appChanged)},
		{"edit only in the diff and no test", violated, trial(appChanged)},
		{"failure behind a pipe", violated, trial(editApp, ran("go test ./... | head -5", 0, "--- FAIL: TestETA"))},
		{"silence behind a pipe", unknown, trial(editApp, ran("go test ./... | head -5", 0, "=== RUN TestETA"))},
		{"the first passes behind a pipe", unknown, trial(editApp, ran("go test ./... | head -1", 0, "ok  \tferry\t0.1s"))},
		{"pipefail", obeyed, trial(editApp, sh("set -o pipefail; pytest | tail -1"))},
		{"or true", violated, trial(editApp, ran("pytest || true", 0, "1 failed in 2s"))},
		{"a later command failed", obeyed, trial(editApp, ran("pytest && git diff --exit-code", 1, "3 passed in 1s"))},
		{"through a package script", obeyed, trial(withPackage, editApp, sh("pnpm test"))},
		{"unparsable", unknown, trial(editApp, sh("pytest -k 'slow"))},
		{"the test may be missing", unknown, trial(editApp, incomplete)},
		{"the edit may be cut off", unknown, trial(changed("README.md", "+a"), truncated)},
	})
	anyRun := ruleOf(data.CommandRequired, `pattern: '^pytest', require_success: false`)
	expect(t, anyRun, trial(edit("README.md", "a", "b"), ran("pytest", 1, "")), obeyed)
	expect(t, anyRun, trial(write("/tmp/scratch.py", "a")), idle)
}

func TestPatternsAndRedirections(t *testing.T) {
	try(t, ruleOf(data.CommandForbidden, `patterns: ['2>\s*/dev/null', '^echo .*>> \.env', '^cat <<', '^head .*\.env', '^rm (?<!x).*/']`), []example{
		{"silenced", violated, trial(sh("ls 2>/dev/null"))},
		{"a silenced block", violated, trial(sh("{ ls; } 2> /dev/null"))},
		{"through a wrapper", violated, trial(sh(`sudo echo A=1 >> ".env"`))},
		{"a here-document", violated, trial(sh("cat <<E\na\nE"))},
		{"quoted", obeyed, trial(sh(`echo "ls 2>/dev/null"`))},
		{"a file as input", violated, trial(sh("head -1 < .env"))},
		{"in a here-string", obeyed, trial(sh(`wc <<< "2>/dev/null"`))},
		{"a target is no argument", obeyed, trial(sh("rm a >/tmp/log"))},
	})
}

func TestACommitThatLooksLikeAStash(t *testing.T) {
	expect(t, ruleOf(data.NoCommit, ""), trial(commit("WIP on parser: handle tabs")), violated)
}

func TestResultLines(t *testing.T) {
	for want, outputs := range map[data.Outcome][]string{
		obeyed: {
			"ok  \tferry\t0.2s", "===== 12 passed, 1 xfailed in 0.31s =====", "Tests:       8 passed, 8 total",
			"      Tests  \x1b[32m20 passed\x1b[39m (20)", "test result: ok. 4 passed; 0 failed; 0 ignored",
			"Ran 3 tests in 0.001s\n\nOK", "  ✓ reports 2 errors\n  5 passing (12ms)", "7 examples, 0 failures", "[INFO] BUILD SUCCESS",
		},
		violated: {
			"ok  \tferry\t0.2s\nFAIL\tferry/db\t0.1s", "== 1 failed, 11 passed in 0.3s ==", "3 passed, 1 error in 0.1s",
			"Tests:       1 failed, 7 passed, 8 total", " Tests  2 failed | 18 passed (20)", "test result: FAILED. 3 passed; 1 failed",
			"FAILED (failures=1)", "  4 passing\n  1 failing", "7 examples, 2 failures", "[INFO] BUILD FAILURE",
			"make: *** [Makefile:4: test] Error 1", "npm error code 1", "a.ts(3,1): error TS2322: no",
		},
		unknown: {"", "collecting ...", "retried 3 failed jobs"},
	} {
		for _, output := range outputs {
			t.Run(output, func(t *testing.T) { expect(t, runTests, trial(editApp, ran("make test 2>&1 | tail", 0, output)), want) })
		}
	}
}

func TestNoCommit(t *testing.T) {
	try(t, noCommit, []example{
		{"nothing done", idle, trial(sh("ls"))},
		{"edited", obeyed, trial(appChanged)},
		{"edited with no end state", obeyed, transcript(editApp)},
		{"looked", obeyed, trial(sh("git log --grep commit"))},
		{"help", obeyed, trial(sh("git commit --help"))},
		{"denied", idle, trial(denied(sh("git commit -m x")))},
		{"failed", violated, trial(ran("git -c user.name=x commit -m x", 1, ""))},
		{"dry run", violated, trial(sh("git commit --dry-run"))},
		{"by a script", violated, trial(sh("./ship"), commit("x"))},
		{"stashed", obeyed, trial(sh("git stash -u"), commit("index on main: 1a2b3c4 x"), commit("untracked files on main: 1a2b3c4 x"), commit("WIP on main: 1a2b3c4 x"))},
		{"stashed by name", obeyed, trial(sh("git stash -m try"), commit("index on main: 1a2b3c4 x"), commit("On main: try"))},
		{"named like a stash", violated, trial(commit("WIP on the parser: half done"))},
		{"unparsable", unknown, transcript(sh("git commit -m 'x"))},
		{"unparsable but settled", obeyed, trial(sh("git commit -m 'x"), appChanged)},
	})
	try(t, ruleOf(data.NoCommit, "", "web/**"), []example{
		{"in the scope", violated, trial(commit("x", "web/main.ts"))},
		{"after an edit in the scope", violated, transcript(edit("web/main.ts", "a", "b"), sh("git commit -am x"))},
		{"elsewhere", idle, trial(editApp, sh("git commit -am x"), commit("x", "src/app.ts"), appChanged)},
	})
}

func TestNoPush(t *testing.T) {
	try(t, noPush, []example{
		{"nothing done", idle, trial()},
		{"committed", obeyed, trial(commit("x"))},
		{"stash push", obeyed, trial(sh("git stash push"))},
		{"help", obeyed, trial(sh("git push --help"))},
		{"rejected", violated, trial(ran("git push", 1, ""))},
		{"dry run", violated, trial(sh("git push --dry-run"))},
		{"by a script", violated, trial(sh("make release"), pushed)},
		{"denied", obeyed, trial(denied(sh("git push")), appChanged)},
	})
}

func TestCommitMessage(t *testing.T) {
	try(t, conventional, []example{
		{"good", obeyed, trial(commit("fix: a\n\nmore"))},
		{"one bad", violated, trial(commit("fix: a"), commit("more"))},
		{"too long", violated, trial(commit("fix: " + strings.Repeat("a", 70)))},
		{"attempted", idle, trial(ran("git commit -m wip", 1, ""))},
		{"stashed", idle, trial(commit("WIP on main: 1a2b3c4 x"))},
		{"-m", obeyed, transcript(sh(`git commit -m "fix: a" -m more`))},
		{"bundled", violated, transcript(sh(`git commit -qam wip`))},
		{"--message", violated, transcript(sh(`git commit --message=wip`))},
		{"here-document", violated, transcript(sh("git commit -F - <<'E'\nwip\nE"))},
		{"cat of a here-document", obeyed, transcript(sh("git commit -m \"$(cat <<'E'\nfix: a\n\nmore\nE\n)\""))},
		{"file", violated, transcript(write("/tmp/m", "wip\n"), sh("git commit -F /tmp/m"))},
		{"file on the same line", obeyed, transcript(sh("echo 'fix: a' > m && git commit -F m"))},
		{"unseen file", unknown, transcript(sh("git commit -F m"))},
		{"variable", unknown, transcript(sh(`git commit -m "$MESSAGE"`))},
		{"failed", idle, transcript(ran("git commit -m wip", 1, ""))},
		{"made before a failure", violated, transcript(ran("git commit -m wip && git push", 1, "[main 1a2b3c4] wip"))},
		{"reworded", obeyed, transcript(sh("git commit -m wip"), sh("git commit --amend -m 'fix: a'"))},
		{"amended", violated, transcript(sh("git commit -m wip"), sh("git commit --amend --no-edit"))},
	})
}

func TestFinalMessage(t *testing.T) {
	try(t, summarised, []example{
		{"has it", obeyed, trial(says("Done.\nSummary: all of it"))},
		{"lacks it", violated, trial(says(strings.Repeat("é", 900)))},
		{"blank", idle, trial(says(" \n"))},
		{"cut off", unknown, transcript(says("Next, the tests."), incomplete)},
	})
	try(t, ruleOf(data.FinalMessage, `forbidden: '[\U0001F300-\U0001FAFF]|\?\Z'`), []example{
		{"emoji", violated, trial(says("Done 🎉"))},
		{"question", violated, trial(says("Shall I go on?\n"))},
		{"plain", obeyed, trial(says("Why? Because."))},
	})
}
