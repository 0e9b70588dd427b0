package github

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"

	api "github.com/google/go-github/v93/github"
)

// These errors are facts about a repository or a file. Any other says only that it couldn't be read now.
var (
	ErrDeleted  = errors.New("the repository is deleted, or hidden from the token")
	ErrBlocked  = errors.New("access to the repository is blocked")
	ErrEmpty    = errors.New("the repository has no commit")
	ErrTooLarge = errors.New("the file is too large")
)

// A Repo is a repository as GitHub describes it now.
type Repo struct {
	Name          string // OWNER/NAME, which after a rename is not the one asked for
	Fork, Private bool
	branch        string
}

// Repo looks up the repository OWNER/NAME.
func (c *Client) Repo(ctx context.Context, fullName string) (Repo, error) {
	owner, name, _ := strings.Cut(fullName, "/")
	r, err := core(ctx, c, func() (*api.Repository, *api.Response, error) { return c.api.Repositories.Get(ctx, owner, name) })
	switch {
	case err != nil:
		return Repo{}, err
	case r.GetFullName() == "":
		return Repo{}, errors.New("the answer names no repository; check that this is the address of GitHub's API")
	case r.GetDisabled():
		return Repo{}, ErrBlocked
	}
	return Repo{r.GetFullName(), r.GetFork(), r.GetPrivate(), r.GetDefaultBranch()}, nil
}

// core makes a request about a repository.
func core[T any](ctx context.Context, c *Client, request func() (T, *api.Response, error)) (T, error) {
	result, err := call(ctx, c, &c.nextCore, 0, request)
	f, ok := errors.AsType[*failure](err)
	switch {
	case !ok || f.message == "": // a proxy's or another site's 404 is no fact about a repository
	case f.status == http.StatusNotFound || f.status == http.StatusGone:
		err = ErrDeleted
	case f.status == http.StatusConflict:
		err = ErrEmpty
	case f.blocked():
		err = ErrBlocked
	}
	return result, err
}

// blocked tells a refusal of this repository from one of the token, which would be the same for all.
func (f *failure) blocked() bool {
	return f.status == http.StatusUnavailableForLegalReasons ||
		f.status == http.StatusForbidden && !f.mentions("rate limit", "abuse") &&
			f.mentions("access blocked", "disabled", "saml", "allow list", "forbids access")
}

// A Tree is a repository's files at one commit.
type Tree struct {
	Commit string

	client      *Client
	owner, name string
	folders     map[string][]*api.TreeEntry // those listed so far, by path
}

// Head pins a repository to the commit at the tip of its default branch.
func (c *Client) Head(ctx context.Context, r Repo) (*Tree, error) {
	t := &Tree{client: c, folders: map[string][]*api.TreeEntry{}}
	t.owner, t.name, _ = strings.Cut(r.Name, "/")
	ref, err := core(ctx, c, func() (*api.Reference, *api.Response, error) {
		return c.api.Git.GetRef(ctx, t.owner, t.name, "heads/"+r.branch)
	})
	if err == nil {
		t.Commit = ref.GetObject().GetSHA()
		err = t.load(ctx)
	}
	// The repository was just found, so what is missing is its branch, or any file in its commit.
	if errors.Is(err, ErrDeleted) {
		err = ErrEmpty
	}
	return t, err
}

// load lists every folder at once if GitHub can, and otherwise only the root.
func (t *Tree) load(ctx context.Context) error {
	all, err := t.fetch(ctx, t.Commit, true)
	if f, ok := errors.AsType[*failure](err); ok && f.status >= http.StatusInternalServerError || all.GetTruncated() {
		_, err = t.folder(ctx, ".")
		return err
	}
	if err != nil {
		return err
	}
	t.folders["."] = nil
	for _, e := range all.Entries {
		dir := path.Dir(e.GetPath())
		t.folders[dir] = append(t.folders[dir], e)
	}
	return nil
}

func (t *Tree) fetch(ctx context.Context, sha string, recursive bool) (*api.Tree, error) {
	return core(ctx, t.client, func() (*api.Tree, *api.Response, error) {
		return t.client.api.Git.GetTree(ctx, t.owner, t.name, sha, recursive)
	})
}

func (t *Tree) folder(ctx context.Context, dir string) ([]*api.TreeEntry, error) {
	if entries, ok := t.folders[dir]; ok {
		return entries, nil
	}
	sha := t.Commit
	if dir != "." {
		e, err := t.entry(ctx, dir)
		if err != nil || e.GetType() != "tree" {
			return nil, err
		}
		sha = e.GetSHA()
	}
	tree, err := t.fetch(ctx, sha, false)
	if err != nil {
		return nil, err
	}
	t.folders[dir] = tree.Entries
	return tree.Entries, nil
}

// entry returns nil for what the tree lacks.
func (t *Tree) entry(ctx context.Context, name string) (*api.TreeEntry, error) {
	entries, err := t.folder(ctx, path.Dir(name))
	for _, e := range entries {
		if path.Base(e.GetPath()) == path.Base(name) {
			return e, nil
		}
	}
	return nil, err
}

// List returns the names in a folder, or none if there is no such folder.
func (t *Tree) List(ctx context.Context, dir string) ([]string, error) {
	entries, err := t.folder(ctx, dir)
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = path.Base(e.GetPath())
	}
	return names, err
}

// Read returns a file of at most limit bytes. It follows links within the
// repository. For a file that isn't there the error is [fs.ErrNotExist].
func (t *Tree) Read(ctx context.Context, name string, limit int) ([]byte, error) {
	const linkMode, maxLinks = "120000", 8
	for range maxLinks {
		e, err := t.entry(ctx, name)
		if err != nil || e.GetType() != "blob" {
			return nil, cmp.Or(err, fs.ErrNotExist)
		}
		if e.GetSize() > limit {
			return nil, ErrTooLarge
		}
		content, err := t.blob(ctx, e.GetSHA())
		if err != nil || e.GetMode() != linkMode {
			return content, err
		}
		target := string(content)
		if name = path.Join(path.Dir(name), target); path.IsAbs(target) || !fs.ValidPath(name) {
			break
		}
	}
	return nil, fs.ErrNotExist
}

func (t *Tree) blob(ctx context.Context, sha string) ([]byte, error) {
	blob, err := core(ctx, t.client, func() (*api.Blob, *api.Response, error) { return t.client.api.Git.GetBlob(ctx, t.owner, t.name, sha) })
	if err != nil || blob.GetEncoding() != "base64" {
		return []byte(blob.GetContent()), err
	}
	content, err := base64.StdEncoding.DecodeString(blob.GetContent())
	if err != nil {
		return nil, fmt.Errorf("blob %s: %w", sha, err)
	}
	return content, nil
}
