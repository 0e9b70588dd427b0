package pipeline

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
)

var ownBuildID = sync.OnceValues(func() (string, error) {
	// On Linux this is the running program even after its file was replaced.
	if id, err := buildID("/proc/self/exe"); err == nil {
		return id, nil
	}
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("finding the running program: %w", err)
	}
	return buildID(path)
})

// buildID returns a string that changes whenever the program at path does.
func buildID(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()

	// The go command's IDs are hashes joined by slashes. Some packagers put a
	// constant in their place, which says nothing about the code.
	if id := headerID(f); strings.Contains(id, "/") {
		return id, nil
	}
	h := sha256.New()
	if _, err := io.Copy(h, f); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// headerID finds the linker's stamp: a note in ELF, and in Mach-O a quoted
// string at the start of the text segment.
func headerID(f io.ReaderAt) string {
	if exe, err := elf.NewFile(f); err == nil {
		const noteHeader = 16
		if s := exe.Section(".note.go.buildid"); s != nil {
			if note, err := s.Data(); err == nil && len(note) > noteHeader {
				return string(bytes.TrimRight(note[noteHeader:], "\x00"))
			}
		}
		return ""
	}
	head := make([]byte, 32<<10)
	n, _ := f.ReadAt(head, 0) // a short file is searched as far as it goes
	_, rest, _ := bytes.Cut(head[:n], []byte("\xff Go build ID: \""))
	if id, _, ok := bytes.Cut(rest, []byte("\"\n \xff")); ok {
		return string(id)
	}
	return ""
}
