package pipeline

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// An Artefact is one output of a stage or unit.
type Artefact struct {
	Name   string `json:"name"` // a relative path with forward slashes
	Digest Digest `json:"digest"`
	Size   int64  `json:"size"`

	source source
}

// A File is an open artefact. Each has its own position.
type File interface {
	io.Reader
	io.ReaderAt
	io.Closer
	Size() int64
}

// Open returns the artefact's bytes, which have been checked against its
// digest. It fails with a [*DamageError] if they don't match, and with
// [ErrAbsent] for an observed unit that this copy of the study lacks.
func (a Artefact) Open() (File, error) {
	if a.source == nil {
		return nil, fmt.Errorf("artefact %q does not come from a run", a.Name)
	}
	return a.source.open(a)
}

// ErrAbsent means that heed.lock lists an observed unit that raw/ doesn't hold.
var ErrAbsent = errors.New("not in this copy of the study; restore its raw folder")

// A DamageError reports a stored file that is missing or isn't what was stored.
type DamageError struct {
	Path    string
	Missing bool
}

func (e *DamageError) Error() string {
	what := "has changed since it was stored (its SHA-256 is not the recorded one)"
	if e.Missing {
		what = "is missing"
	}
	return fmt.Sprintf("%s %s; restore it from version control or a backup", e.Path, what)
}

// Done is a finished unit.
type Done struct {
	Label     string     `json:"label"`
	Key       Key        `json:"key"`     // of the unit's Params
	Artefacts []Artefact `json:"outputs"` // sorted by name
}

// A product is all that a stage has made: outputs, or units if it fans out.
type product struct {
	Outputs []Artefact `json:"outputs,omitempty"` // sorted by name
	Units   []Done     `json:"units,omitempty"`   // sorted by label, then key
}

func (p product) digest() Digest {
	h := sha256.New()
	buf := hashOf("product").artefacts(p.Outputs)
	h.Write(buf)
	for _, u := range p.Units {
		buf = buf[:0].text(u.Label).hash(u.Key).artefacts(u.Artefacts)
		h.Write(buf)
	}
	return Digest(h.Sum(nil))
}

// artefacts returns a sorted copy of the outputs, those of units included.
func (p product) artefacts() []Artefact {
	all := slices.Clone(p.Outputs)
	for _, u := range p.Units {
		all = append(all, u.Artefacts...)
	}
	slices.SortStableFunc(all, byName)
	return all
}

func byName(a, b Artefact) int { return strings.Compare(a.Name, b.Name) }

func byLabel(a, b Done) int {
	return cmp.Or(strings.Compare(a.Label, b.Label), byKey(a.Key, b.Key))
}

func byKey(a, b Key) int { return bytes.Compare(a[:], b[:]) }

func (a Artefact) same(b Artefact) bool { return a.Name == b.Name && a.Digest == b.Digest }

func checkName(name string) error {
	if !fs.ValidPath(name) || name == "." || strings.Contains(name, `\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return &valueError{name, "is not a plain relative path"}
	}
	return nil
}

// spool streams what fill writes into w, and describes it.
func spool(w io.Writer, name string, fill func(io.Writer) error) (Artefact, error) {
	h := sha256.New()
	var size counter
	buf := bufio.NewWriterSize(io.MultiWriter(w, h, &size), 64<<10)
	if err := fill(buf); err != nil {
		return Artefact{}, err
	}
	err := buf.Flush()
	return Artefact{Name: name, Digest: Digest(h.Sum(nil)), Size: int64(size)}, err
}

type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

// A source is where an artefact's bytes are.
type source interface {
	open(Artefact) (File, error)
}

type section struct {
	*io.SectionReader
	io.Closer
}

func borrow(r io.ReaderAt, size int64) File {
	return section{io.NewSectionReader(r, 0, size), io.NopCloser(nil)}
}

// inMemory holds bytes that have been checked.
type inMemory struct{ data []byte }

func (m *inMemory) open(a Artefact) (File, error) {
	return borrow(bytes.NewReader(m.data), a.Size), nil
}

// load reads and checks the whole of f.
func load(f fs.File, path string, a Artefact) (*inMemory, error) {
	data, err := io.ReadAll(io.LimitReader(f, a.Size+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) != a.Size || Sum(data) != a.Digest {
		return nil, &DamageError{Path: path}
	}
	return &inMemory{data}, nil
}

type randomFile interface {
	fs.File
	io.ReaderAt
}

// A seal remembers that a file matched its digest, so that it is hashed again
// only if it has been written to or replaced since.
type seal struct {
	mu   sync.Mutex
	info fs.FileInfo
}

func (s *seal) check(f randomFile, path string, a Artefact) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	info, err := f.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir() || info.Size() != a.Size:
		return &DamageError{Path: path}
	case s.info != nil && s.info.ModTime().Equal(info.ModTime()) && (info.Sys() == nil || os.SameFile(s.info, info)):
		return nil
	}
	h := sha256.New()
	if _, err := io.Copy(h, io.NewSectionReader(f, 0, a.Size)); err != nil {
		return err
	}
	if Digest(h.Sum(nil)) != a.Digest {
		return &DamageError{Path: path}
	}
	s.info = info
	return nil
}

// A heldFile stays readable when its name is removed or replaced.
type heldFile struct {
	file randomFile
	path string
	seal seal
}

func (h *heldFile) open(a Artefact) (File, error) {
	if err := h.seal.check(h.file, h.path, a); err != nil {
		return nil, err
	}
	return borrow(h.file, a.Size), nil
}

// smallFile is the size up to which holding a file's bytes beats holding a descriptor.
const smallFile = 32 << 10

// A holder keeps artefacts readable until it is closed, whatever happens to
// the folders that they came from.
type holder struct {
	mu    sync.Mutex
	files []io.Closer
}

// hold takes over f, which must be at its start, as the content of a. Unless
// this process has just written f, it is hashed first.
func (h *holder) hold(f fs.File, path string, a Artefact, written bool) (Artefact, error) {
	var err error
	file, ok := f.(randomFile)
	if !ok || a.Size <= smallFile {
		defer f.Close()
		a.source, err = load(f, path, a)
		return a, err
	}
	held := &heldFile{file: file, path: path}
	if written {
		held.seal.info, err = f.Stat()
	} else {
		err = held.seal.check(file, path, a)
	}
	if err != nil {
		f.Close()
		return a, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.files = append(h.files, f)
	a.source = held
	return a, nil
}

func (h *holder) close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	var errs []error
	for _, f := range h.files {
		errs = append(errs, f.Close())
	}
	h.files = nil
	return errors.Join(errs...)
}
