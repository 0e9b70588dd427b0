package tree

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/heed/heed/data"
)

const maxLinkHops = 40 // as on Linux

// File returns the file or link that has exactly this path, or nil.
func File(t *data.Tree, name string) *data.TreeFile {
	if i, ok := search(t, name); ok {
		return &t.Files[i]
	}
	return nil
}

func search(t *data.Tree, name string) (int, bool) {
	return slices.BinarySearchFunc(t.Files, name, func(f data.TreeFile, name string) int { return strings.Compare(f.Path, name) })
}

// Resolve returns the path, through no link, at which a write to name would land.
func Resolve(t *data.Tree, name string) (string, error) {
	at, rest := ".", name
	for hops := 0; rest != ""; {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next := path.Join(at, step)
		link := File(t, next)
		switch {
		case next == ".." || link != nil && link.Link && path.IsAbs(string(link.Content)):
			return "", fmt.Errorf("%s leads out of the repository; make it a file, or a relative link to one inside", name)
		case link == nil || !link.Link:
			at = next
		case hops == maxLinkHops:
			return "", fmt.Errorf("%s is a loop of links; make it a file", name)
		default:
			hops, rest = hops+1, string(link.Content)+"/"+rest
		}
	}
	return at, nil
}

// FS returns a view of a tree for a reader that resolves links itself: it lists
// folders, reads links, and opens regular files by their paths through no link.
func FS(t *data.Tree) fs.FS { return view{t} }

type view struct{ tree *data.Tree }

func (v view) Open(name string) (fs.File, error) {
	f := File(v.tree, name)
	if f == nil || f.Link {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return opened{bytes.NewReader(f.Content), infoOf(f)}, nil
}

func (v view) ReadDir(name string) ([]fs.DirEntry, error) {
	prefix := strings.TrimPrefix(name+"/", "./")
	var entries []fs.DirEntry
	for i, _ := search(v.tree, prefix); i < len(v.tree.Files) && strings.HasPrefix(v.tree.Files[i].Path, prefix); {
		entry := infoOf(&v.tree.Files[i])
		if base, _, nested := strings.Cut(v.tree.Files[i].Path[len(prefix):], "/"); nested {
			entry = info{name: base, mode: fs.ModeDir}
			i, _ = search(v.tree, prefix+base+string('/'+1)) // past the folder's files
		} else {
			i++
		}
		entries = append(entries, fs.FileInfoToDirEntry(entry))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

func (v view) ReadLink(name string) (string, error) {
	if f := File(v.tree, name); f != nil && f.Link {
		return string(f.Content), nil
	}
	return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
}

func (v view) Lstat(name string) (fs.FileInfo, error) {
	if f := File(v.tree, name); f != nil {
		return infoOf(f), nil
	}
	return nil, &fs.PathError{Op: "lstat", Path: name, Err: fs.ErrNotExist}
}

type opened struct {
	*bytes.Reader
	info info
}

func (o opened) Stat() (fs.FileInfo, error) { return o.info, nil }
func (opened) Close() error                 { return nil }

type info struct {
	name string
	size int64
	mode fs.FileMode
}

func infoOf(f *data.TreeFile) info {
	i := info{name: path.Base(f.Path), size: int64(len(f.Content))}
	if f.Link {
		i.mode = fs.ModeSymlink
	}
	return i
}

func (i info) Name() string      { return i.name }
func (i info) Size() int64       { return i.size }
func (i info) Mode() fs.FileMode { return i.mode }
func (i info) IsDir() bool       { return i.mode.IsDir() }
func (info) ModTime() time.Time  { return time.Time{} }
func (info) Sys() any            { return nil }
