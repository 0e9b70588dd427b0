package shell_test

import (
	"slices"
	"testing"

	"github.com/heed/heed/internal/shell"
)

func TestEveryForcedRemovalIsSpeltTheUsualWay(t *testing.T) {
	for line, want := range map[string]bool{
		"rm -fr dist": true, "rm -r -f dist": true, "/bin/rm --force dist -Rv": true, "rm -r dist": false, "rm -f -- -r dist": false,
	} {
		forms := shell.Analyse(line, shell.Env{}).Commands[0].Forms()
		if slices.Contains(forms, "rm -rf dist") != want {
			t.Errorf("%s: %q", line, forms)
		}
	}
}

func TestCollectingTestsIsADryRun(t *testing.T) {
	if c := shell.Analyse("pytest --collect-only -q", shell.Env{}).Commands[0]; !c.DryRun() {
		t.Errorf("%+v", c)
	}
}
