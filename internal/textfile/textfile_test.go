package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

func TestDecode(t *testing.T) {
	const want = "café – 5 €\n\nend\n"
	encode := func(enc encoding.Encoding, s string) string {
		out, err := enc.NewEncoder().String(s)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	ends := func(end string) string { return strings.ReplaceAll(want, "\n", end) }
	for name, saved := range map[string]string{
		"clean":              want,
		"BOM":                "\ufeff" + want,
		"CRLF":               ends("\r\n"),
		"CR":                 ends("\r"),
		"CR CR LF":           ends("\r\r\n"),
		"UTF-16LE":           encode(utf16LE, "\ufeff"+ends("\r\n")),
		"UTF-16BE":           encode(utf16BE, "\ufeff"+want),
		"UTF-16LE, unmarked": encode(utf16LE, want),
		"UTF-16BE, unmarked": encode(utf16BE, want),
		"UTF-32LE":           encode(marks[0].enc, "\ufeff"+want),
		"Windows-1252":       encode(charmap.Windows1252, want),
	} {
		if got, err := Decode("f", []byte(saved)); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if got, _ := Decode("f", []byte("é\n\xe9\n")); string(got) != "é\né\n" {
		t.Errorf("mixed encodings: got %q", got)
	}
}

func TestDecodeRefusesBinary(t *testing.T) {
	for _, b := range []string{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "\x00\x00\x00\x00", "\x01\x02\x03\x04", "\xff\xfea\x00b"} {
		_, err := Decode("f", []byte(b))
		if e, ok := errors.AsType[*Error](err); !ok || e.File != "f" {
			t.Errorf("%q: got %v", b, err)
		}
	}
}

func TestRead(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "f")
	if _, err := Read(path, 4); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: got %v", err)
	}
	if err := os.WriteFile(path, []byte("ab\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := Read(path, 4); err != nil || string(got) != "ab\n" {
		t.Errorf("at the limit: got %q, %v", got, err)
	}
	if _, err := Read(path, 3); err == nil || err.Error() != path+": is larger than the limit of 3 bytes" {
		t.Errorf("past the limit: got %v", err)
	}
	if _, err := Read(dir, 1<<20); err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Errorf("folder: got %v", err)
	}
}

func TestErrorf(t *testing.T) {
	if got := Errorf("a.csv", 3, "no %s", "rows").Error(); got != "a.csv:3: no rows" {
		t.Errorf("got %q", got)
	}
}
