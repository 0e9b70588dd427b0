package stages

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/tree"
)

// trees returns the files of each of the plan's repositories, by name. For one
// that this copy of the study lacks, the error is [fs.ErrNotExist].
func (s *Study) trees() (map[string]*data.Tree, error) {
	trees := map[string]*data.Tree{}
	for _, repo := range s.repositories() {
		var err error
		if trees[repo.Name], err = s.tree(repo); err != nil {
			return nil, err
		}
	}
	return trees, nil
}

func (s *Study) repositories() []data.Repository {
	if s.plan.Setup == nil {
		return nil
	}
	return s.plan.Setup.Repositories
}

// tree reads a repository only once, so that what is checked is what is run.
func (s *Study) tree(repo data.Repository) (*data.Tree, error) {
	if t, ok := s.treesRead[repo.Name]; ok {
		return t, nil
	}
	t, err := s.readTree(repo.Path)
	if err != nil {
		return nil, fmt.Errorf("%s: repository %s: %w", s.path(planFile), repo.Name, err)
	}
	if s.treesRead == nil {
		s.treesRead = map[string]*data.Tree{}
	}
	s.treesRead[repo.Name] = t
	return t, nil
}

func (s *Study) readTree(dir string) (*data.Tree, error) {
	if s.dir == "" {
		folder, err := fs.Sub(s.folder, path.Clean(dir))
		if err != nil {
			return nil, err
		}
		if _, err := fs.Stat(folder, "."); err != nil {
			return nil, absentError(dir)
		}
		return tree.ReadFS(folder)
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.dir, filepath.FromSlash(dir))
	}
	// A clone leaves an empty folder for a submodule.
	if entries, err := os.ReadDir(dir); errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil, absentError(dir)
	}
	return tree.Read(dir)
}

// An absentError is the folder of a repository that this copy of the study lacks.
type absentError string

func (dir absentError) Error() string {
	return string(dir) + " is missing or empty; put the repository there, or correct its path"
}

func (absentError) Unwrap() error { return fs.ErrNotExist }
