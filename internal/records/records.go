// Package records streams the raw run records in a file: obey's (obey-run-v1)
// and heed's own, as JSON, gzipped or not, alone or in a tar.
//
// docs/import.md describes the formats and their limits.
package records

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/textfile"
)

// A Record is a run as a file has it. Its RunID is its OwnID, or else its file
// and line. Its Phase and Cell are set only if it came from a study, and its
// Attempt only if that study was heed's.
//
// Its strings may share the memory of the whole record: clone any that are kept.
type Record struct {
	data.Run
	File     string // for a member of an archive, ARCHIVE!MEMBER
	Line     int    // where it starts
	OwnID    string // its run_id, or the id of the case around it
	StudyKey string // obey's phase|repo|slot|condition|harness|trial
	// Labels are what the record says of its setting, by the names of its own
	// fields, such as agent, arm and probe_id.
	Labels data.Cell
}

// Read yields the records of a file in order, holding one in memory. Each is
// the caller's to keep. An error is the last thing yielded, and a file with no
// records is one.
func Read(path string) iter.Seq2[*Record, error] { return ReadNoting(path, func(string) {}) }

// ReadNoting is [Read], and calls skipped with the name of each member of an
// archive that holds no records.
func ReadNoting(path string, skipped func(member string)) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		found := false
		w := walker{skipped: skipped, emit: func(r *Record) bool {
			found = true
			return yield(r, nil)
		}}
		switch err := w.file(path); {
		case errors.Is(err, errStopped):
		case errors.Is(err, errNoRecords), err == nil && !found:
			yield(nil, textfile.Errorf(path, 0, "holds no run records; expected JSON objects with a list of events, plain, gzipped or in a tar"))
		case err != nil:
			yield(nil, err)
		}
	}
}

// Is reports whether a file is meant to hold records, valid or not: whether it
// is a tar, or starts with a record. A pipe is left unread, and so is not.
func Is(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	w := walker{sniffing: true}
	return errors.Is(w.file(path), errStopped)
}

var (
	errStopped   = errors.New("the reader has seen enough")
	errNoRecords = errors.New("not run records")
)

func (w *walker) file(path string) error {
	f, err := os.Open(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", path, pathErr.Err)
	} else if err != nil {
		return err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return textfile.Errorf(path, 0, "is a folder; name a file")
	}
	return w.walk(path, f)
}
