package survey

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/instructions"
)

// A Visit is what a crawl found in one repository.
type Visit struct {
	data.CrawledRepo
	Files []data.CrawledFile // by path
	// Problems are for the user, and say what couldn't be read.
	Problems []string
}

// Checkouts returns the sorted names of the repositories in a folder: its
// sub-folders, less the hidden ones that aren't git checkouts and those to
// leave out. A folder that also has a link to it is listed once.
func Checkouts(dir string, leaveOut ...string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%w; name a folder that has one sub-folder for each repository", err)
	}
	taken := map[string]bool{}
	for _, path := range leaveOut {
		taken[realPath(path)] = true
	}
	var names []string
	// Folders go before links, so that each is known by its own name.
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return int(a.Type()&fs.ModeSymlink) - int(b.Type()&fs.ModeSymlink) })
	root := realPath(dir)
	for _, e := range entries {
		path := filepath.Join(root, e.Name())
		if !e.IsDir() {
			if info, err := os.Stat(path); err != nil || !info.IsDir() {
				continue
			}
			path = realPath(path)
		}
		if strings.HasPrefix(e.Name(), ".") {
			if _, err := os.Lstat(filepath.Join(path, ".git")); err != nil {
				continue
			}
		}
		if !taken[path] {
			taken[path] = true
			names = append(names, e.Name())
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no sub-folder; name a folder that has one for each repository, or list one repository's rules with `heed extract`", dir)
	}
	slices.Sort(names)
	return names, nil
}

// realPath returns "" for a path that leads nowhere.
func realPath(path string) string {
	abs, err := filepath.Abs(path)
	if err != nil || path == "" {
		return ""
	}
	resolved, _ := filepath.EvalSymlinks(abs)
	return resolved
}

// VisitCheckout reads the instruction files and the hook configuration of one of a folder's [Checkouts].
func VisitCheckout(ctx context.Context, dir, name string) (v Visit, err error) {
	root := filepath.Join(dir, name)
	v.Repo, v.Status = validName(name), data.RepoUnreadable
	repo, unreadable := instructions.FindDir(root)
	if unreadable != nil {
		v.Problems = []string{unreadable.Error()}
		return v, ctx.Err()
	}
	for _, p := range repo.Problems {
		if p.Fault == instructions.Unreadable {
			v.Problems = append(v.Problems, root+string(filepath.Separator)+p.String())
		}
	}
	v.take(repo.Files, len(v.Problems) > 0)
	v.Hooks, err = hooksOf(ctx, checkout{os.DirFS(root), map[string][]string{}})
	return v, errors.Join(err, ctx.Err())
}

// take adds the files that were found, and settles the status.
func (v *Visit) take(files []instructions.File, someUnreadable bool) {
	for _, f := range files {
		v.Files = append(v.Files, data.CrawledFile{
			Repo: v.Repo, Path: validName(f.Path), Commit: v.Commit, Kind: string(f.Kind), Bytes: f.Bytes,
			Text: f.Text, Body: f.Body, Scope: f.Scope, Activation: string(f.Activation),
		})
	}
	switch {
	case len(files) > 0:
		v.Status = data.RepoSurveyed
	case someUnreadable:
		v.Status = data.RepoUnreadable
	default:
		v.Status = data.RepoNoFile
	}
}

// validName escapes a name that isn't UTF-8, since a table would store two such names as one.
func validName(name string) string {
	if strings.ToValidUTF8(name, "") != name {
		return fmt.Sprintf("%q", name)
	}
	return name
}

// A checkout is a tree on disk. What can't be read counts as absent.
type checkout struct {
	fsys   fs.FS
	listed map[string][]string
}

func (c checkout) list(_ context.Context, dir string) ([]string, error) {
	names, ok := c.listed[dir]
	if ok {
		return names, nil
	}
	// A link might lead out of the repository.
	if info, err := fs.Lstat(c.fsys, dir); err == nil && info.IsDir() {
		entries, _ := fs.ReadDir(c.fsys, dir)
		for _, e := range entries {
			names = append(names, e.Name())
		}
	}
	c.listed[dir] = names
	return names, nil
}

func (c checkout) read(_ context.Context, name string) ([]byte, error) {
	content, _ := instructions.ReadFile(c.fsys, name)
	return content, nil
}
