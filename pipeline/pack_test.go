package pipeline

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (l *lab) pack(t *testing.T) []byte {
	t.Helper()
	var file bytes.Buffer
	archive, err := l.Pack(t.Context(), func(fill func(io.Writer) error) error { return fill(&file) })
	if err != nil || archive.Digest != Sum(file.Bytes()) || !strings.Contains(l.lock(), archive.Digest.String()) {
		t.Fatalf("Pack = %+v, %v", archive, err)
	}
	return file.Bytes()
}

func (l *lab) dropRaw() { must(0, os.RemoveAll(filepath.Join(l.Dir, rawDir))) }

func TestArchivesRestoreWhatTheyHave(t *testing.T) {
	l := finishedLab(t)
	older := l.pack(t)
	equal(t, Sum(finishedLab(t).pack(t)), Sum(older))
	l.trials = 6
	l.report(t)
	newer := l.pack(t)
	l.dropRaw()
	if _, err := l.Pack(t.Context(), nil); !errors.Is(err, ErrNothingToPack) {
		t.Errorf("packing nothing: %v", err)
	}
	unpack := func(file []byte) [3]int {
		a := must(l.Unpack(t.Context(), bytes.NewReader(file)))
		return [...]int{a.Units, a.Restored, a.Absent}
	}
	equal(t, unpack(older), [...]int{4, 4, 2})
	equal(t, unpack(newer), [...]int{6, 2, 0})
	must(0, os.WriteFile(must(filepath.Glob(l.Dir + "/raw/trials/*/files/logs/run.txt"))[0], nil, 0o666))
	equal(t, unpack(newer), [...]int{6, 1, 0})
	equal(t, Sum(l.pack(t)), Sum(newer))
}

func TestUnpackRefusesAnyOtherBytes(t *testing.T) {
	l := newLab(t)
	l.trials = 1
	l.report(t)
	archive := l.pack(t)
	l.dropRaw()
	var escaping bytes.Buffer
	w := tar.NewWriter(&escaping)
	must(0, errors.Join(w.WriteHeader(&tar.Header{Name: "raw/../../unit.json"}), w.Close()))
	others := [][]byte{escaping.Bytes(), finishedLab(t).pack(t), append(bytes.Clone(archive), 0)}
	for at := 0; at < len(archive); at += 256 {
		flipped := bytes.Clone(archive)
		flipped[at] ^= 1
		others = append(others, flipped, archive[:at])
	}
	for i, other := range others {
		_, err := l.Unpack(t.Context(), bytes.NewReader(other))
		if left := must(filepath.Glob(l.Dir + "/raw/*")); err == nil || left != nil {
			t.Fatalf("archive %d: the error is %v, and raw/ holds %v", i, err, left)
		}
	}
}

func TestRepeatableUnitComesBack(t *testing.T) {
	l := newLab(t)
	observe := func(label, text string) error {
		unit := Unit{Label: label, Repeatable: true, Run: func(_ context.Context, j *Job) error { return put(j, "rows", text) }}
		result, err := l.Run(t.Context(), must(New(Stage{
			Name: "import", Kind: Observation,
			Units: func(context.Context, *Job) ([]Unit, error) { return []Unit{unit}, nil },
		})))
		if err == nil {
			defer result.Close()
			equal(t, must(read(result.Outputs("import")...)), "first")
		}
		return err
	}
	must(0, observe("a", "first"))
	before := l.lock()
	must(0, observe("a", "never run"))
	l.dropRaw()
	if err := observe("a", "second"); err == nil || !strings.Contains(err.Error(), "other bytes") {
		t.Errorf("other bytes: %v", err)
	}
	must(0, observe("renamed", "first"))
	equal(t, l.lock(), before)
}
