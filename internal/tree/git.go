package tree

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// tracked returns the sorted paths that git tracks in dir. A checkout that git
// can't read is an error, since taking every file instead could take secrets.
func tracked(dir string) ([]string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil || !inCheckout(dir) {
		return nil, err
	}
	cmd := exec.Command("git", "-c", "core.fsmonitor=false", "-c", "core.hooksPath="+os.DevNull, "--no-optional-locks", "ls-files", "--cached", "-z")
	cmd.Dir = dir
	// Within a git hook, these name another repository or index.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG")
	})
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		cause, _, _ := strings.Cut(stderr.String(), "\n")
		return nil, fmt.Errorf("git can't list the tracked files (%w) %s; make `git ls-files` work there", err, cause)
	}
	paths := strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 })
	if len(paths) == 0 && hasGit(dir) {
		return nil, errNothingTracked
	}
	slices.Sort(paths)
	return paths, nil
}

var errNothingTracked = errors.New("git tracks no file in this checkout; `git add` those that the agent should have")

func inCheckout(dir string) bool {
	parent := filepath.Dir(dir)
	return hasGit(dir) || parent != dir && inCheckout(parent)
}

func hasGit(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}
