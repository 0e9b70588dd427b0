package pipeline

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// An observed unit is the folder raw/STAGE/KEY, which appears whole or not at all.
const (
	rawDir       = "raw"
	manifestName = "unit.json"
	filesDir     = "files"

	// partialDir holds units under way. It is inside raw/, which may be a
	// link to another disk.
	partialDir = rawDir + "/.heed-partial"
)

// A manifest lets a stored unit be found without the lock.
type manifest struct {
	Version int `json:"version"`
	Done
	Params []Param `json:"params"`
}

// A rawUnit is the source of one observed unit's artefacts.
type rawUnit struct {
	study *study
	stage string
	key   Key
}

func (u *rawUnit) dir() string { return path.Join(rawDir, u.stage, u.key.String()) }

func (u *rawUnit) absent() bool {
	_, err := fs.Stat(u.study.fsys, u.dir())
	return errors.Is(err, fs.ErrNotExist)
}

func (u *rawUnit) open(a Artefact) (File, error) {
	s, name := u.study, path.Join(u.dir(), filesDir, a.Name)
	f, err := s.open(name)
	if err != nil {
		if u.absent() {
			err = fmt.Errorf("%s is %w", s.path(u.dir()), ErrAbsent)
		}
		return nil, err
	}
	file, ok := f.(randomFile)
	if !ok {
		defer f.Close()
		m, err := load(f, s.path(name), a)
		if err != nil {
			return nil, err
		}
		return m.open(a)
	}
	known, _ := s.seals.LoadOrStore(name, new(seal))
	if err := known.(*seal).check(file, s.path(name), a); err != nil {
		f.Close()
		return nil, err
	}
	return section{io.NewSectionReader(file, 0, a.Size), f}, nil
}

func (u *rawUnit) readManifest() (Done, error) {
	name := path.Join(u.dir(), manifestName)
	shown := u.study.path(name)
	data, err := fs.ReadFile(u.study.fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return Done{}, &DamageError{Path: shown, Missing: true}
	} else if err != nil {
		return Done{}, err
	}
	var m manifest
	data = asSaved(data)
	if err := decode(shown, data, &m, &m.Version); err != nil {
		return Done{}, err
	}
	if m.Key != u.key {
		return Done{}, damaged(shown, data, &valueError{m.Key.String(), "is another unit's key"})
	}
	if err := checkNames(m.Artefacts, checkName); err != nil {
		return Done{}, damaged(shown, data, err)
	}
	return m.Done, nil
}

// storedUnits returns the units of a stage that are in the lock or under
// raw/, and an error for each that can't be read. Of those in the lock it
// reads nothing.
func (s *study) storedUnits(stage string, locked []Done) ([]Done, []error) {
	var errs []error
	dirs, err := fs.ReadDir(s.fsys, path.Join(rawDir, stage))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		errs = append(errs, err)
	}
	units, known := slices.Clone(locked), keysOf(locked)
	for _, d := range dirs {
		var key Key
		if key.UnmarshalText([]byte(d.Name())) != nil || known[key] {
			continue
		}
		if u, err := (&rawUnit{s, stage, key}).readManifest(); err != nil {
			errs = append(errs, err)
		} else {
			units = append(units, u)
		}
	}
	for _, u := range units {
		s.attach(stage, u)
	}
	slices.SortFunc(units, byLabel)
	return units, errs
}

func (s *study) attach(stage string, u Done) {
	source := &rawUnit{s, stage, u.Key}
	for i := range u.Artefacts {
		u.Artefacts[i].source = source
	}
}

func keysOf(units []Done) map[Key]bool {
	keys := make(map[Key]bool, len(units))
	for _, u := range units {
		keys[u.Key] = true
	}
	return keys
}

// storeUnit keeps what observe writes. Once it has returned without error, the
// unit survives a power cut.
func (s *study) storeUnit(stage string, t task, observe func(sink) ([]Artefact, error)) (Done, error) {
	// Both folders are made first: a unit that can't be stored must not be paid for.
	temp := filepath.Join(s.path(partialDir), rand.Text())
	for _, dir := range []string{temp, s.path(path.Join(rawDir, stage))} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return Done{}, err
		}
	}
	defer os.RemoveAll(temp)

	outputs, err := observe(func(name string, fill func(io.Writer) error) (Artefact, error) {
		return writeUnitFile(temp, path.Join(filesDir, name), name, fill)
	})
	if err != nil {
		return Done{}, err
	}
	done := t.done(outputs)
	if _, err := writeUnitFile(temp, manifestName, manifestName, func(w io.Writer) error {
		enc := json.NewEncoder(w)
		enc.SetIndent("", "  ")
		return enc.Encode(manifest{formatVersion, done, lockParams(t.Params)})
	}); err != nil {
		return Done{}, err
	}
	s.checkpoint("unit written")
	if err := os.Rename(temp, s.path((&rawUnit{s, stage, t.key}).dir())); err != nil {
		return Done{}, err
	}
	s.attach(stage, done)
	return done, syncDirs(s.dir, path.Join(rawDir, stage))
}

// writeUnitFile durably writes the file rel of a partial unit, and describes it under name.
func writeUnitFile(temp, rel, name string, fill func(io.Writer) error) (Artefact, error) {
	if err := os.MkdirAll(filepath.Join(temp, path.Dir(rel)), 0o777); err != nil {
		return Artefact{}, err
	}
	f, err := os.Create(filepath.Join(temp, rel))
	if err != nil {
		return Artefact{}, err
	}
	a, err := spoolDurably(f, name, fill)
	if err != nil {
		return a, err
	}
	return a, syncDirs(temp, path.Dir(rel))
}

// sweepRaw discards partial units. It may fail, as on a raw/ that is mounted
// read-only: nothing ever reads them.
func (s *study) sweepRaw() { _ = os.RemoveAll(s.path(partialDir)) }
