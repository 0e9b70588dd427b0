package pipeline

import (
	"archive/tar"
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
)

// maxManifest bounds the one file of a unit whose size heed.lock doesn't give.
const maxManifest = 64 << 20

// IsArchive reports whether r starts as [Runner.Pack] writes.
func IsArchive(r io.Reader) bool {
	first, err := tar.NewReader(r).Next()
	if err != nil {
		return false
	}
	ok, _ := path.Match(path.Join(rawDir, "*", "*", manifestName), first.Name) // fails only for a bad pattern
	return ok
}

// Unpack restores the units of an archive that are absent or damaged. It
// restores none unless heed.lock has the archive's digest and lists each of its
// members. Errors don't name the archive.
func (r *Runner) Unpack(ctx context.Context, archive io.Reader) (Archive, error) {
	p, err := r.begin(ctx, new(Graph), true)
	if err != nil {
		return Archive{}, err
	}
	defer p.end()
	s := p.study
	defer s.sweepRaw()

	sum := sha256.New()
	var size counter
	archive = io.TeeReader(bufio.NewReaderSize(archive, 64<<10), io.MultiWriter(sum, &size))
	listed := s.lockedUnits()
	units, wanted, err := stageUnits(ctx, tar.NewReader(archive), listed)
	if err != nil {
		return Archive{}, err
	}
	if _, err := io.Copy(io.Discard, archive); err != nil {
		return Archive{}, err
	}
	a := Archive{Digest: Digest(sum.Sum(nil)), Size: int64(size), Units: units, Restored: len(wanted)}
	if !slices.Contains(s.archives, a.Digest) {
		return Archive{}, fmt.Errorf("its SHA-256 is %s, which %s doesn't record, so it is damaged or newer than the lock; fetch both again", a.Digest, lockName)
	}
	for _, u := range wanted {
		if err := u.replace(); err != nil {
			return Archive{}, err
		}
	}
	a.Absent = len(slices.DeleteFunc(listed, func(u lockedUnit) bool { return !u.absent() }))
	return a, nil
}

// stageUnits checks an archive's members and counts its units. It writes those
// that raw/ has no sound copy of as partial units, and returns them.
func stageUnits(ctx context.Context, archive *tar.Reader, listed []lockedUnit) (units int, wanted []lockedUnit, err error) {
	byManifest := make(map[string]lockedUnit, len(listed))
	for _, u := range listed {
		byManifest[path.Join(u.dir(), manifestName)] = u
	}
	for ; ctx.Err() == nil; units++ {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return units, wanted, nil
		} else if err != nil {
			return 0, nil, damagedArchive(err)
		}
		u, ok := byManifest[header.Name]
		if !ok {
			return 0, nil, fmt.Errorf("%s doesn't list its member %.200q, so it is another study's archive, a damaged one, or newer than the lock", lockName, header.Name)
		}
		delete(byManifest, header.Name)
		keep := u.absent() || u.verify(u.Done) != nil
		if keep {
			wanted = append(wanted, u)
		}
		if err := u.receive(archive, keep); err != nil {
			return 0, nil, err
		}
	}
	return 0, nil, ctx.Err()
}

// receive reads a unit's members, from its manifest on. Files take their names
// from the lock, never from the archive.
func (u lockedUnit) receive(archive *tar.Reader, keep bool) error {
	read := func(rel string, limit int64) (Artefact, error) {
		fill := func(w io.Writer) error {
			_, err := io.Copy(w, io.LimitReader(archive, limit+1))
			if errors.Is(err, io.ErrUnexpectedEOF) {
				return damagedArchive(err)
			}
			return err
		}
		if !keep {
			return spool(io.Discard, rel, fill)
		}
		return writeUnitFile(u.partial(), rel, rel, fill)
	}
	if _, err := read(manifestName, maxManifest); err != nil {
		return err
	}
	for _, want := range u.Artefacts {
		rel := path.Join(filesDir, want.Name)
		name := path.Join(u.dir(), rel)
		if header, err := archive.Next(); err != nil || header.Name != name {
			return damagedArchive(fmt.Errorf("it lacks %s", name))
		}
		if got, err := read(rel, want.Size); err != nil {
			return err
		} else if got.Digest != want.Digest {
			return damagedArchive(fmt.Errorf("%s is not the file that %s records", name, lockName))
		}
	}
	return nil
}

func damagedArchive(cause error) error {
	return fmt.Errorf("the archive is damaged or cut short (%w); fetch it again", cause)
}

func (u *rawUnit) partial() string {
	return u.study.path(path.Join(partialDir, u.stage+"-"+u.key.String()))
}

// replace puts the partial unit in the place of an absent or damaged one.
func (u *rawUnit) replace() error {
	s, stage := u.study, path.Join(rawDir, u.stage)
	if err := errors.Join(os.MkdirAll(s.path(stage), 0o777), os.RemoveAll(s.path(u.dir()))); err != nil {
		return err
	}
	if err := os.Rename(u.partial(), s.path(u.dir())); err != nil {
		return err
	}
	return syncDirs(s.dir, stage)
}
