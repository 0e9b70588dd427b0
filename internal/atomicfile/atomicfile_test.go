package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "f")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	err := Write(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		return errors.Join(err, full)
	})
	if !errors.Is(err, full) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(content) != "old" || len(entries) != 1 {
		t.Errorf("left %.9q among %d files", content, len(entries))
	}
}

func TestWritersTakeTurns(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "f")
	if err := os.WriteFile(filepath.Join(dir, ".f.heed-tmp"), []byte("left by a crash"), 0o600); err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	for _, letter := range "abcdefgh" {
		wg.Go(func() {
			if err := WriteBytes(path, []byte(strings.Repeat(string(letter), 200_000))); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if len(content) != 200_000 || strings.Count(string(content), string(content[0])) != len(content) || len(entries) != 1 {
		t.Errorf("left %d bytes among %d files", len(content), len(entries))
	}
}
