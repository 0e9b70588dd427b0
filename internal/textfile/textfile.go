// Package textfile reads text as people save it, whatever its encoding and
// line ends, and defines the error that points at a place in such a file.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Read returns the text of a file of at most limit bytes, as [Decode] gives it.
// For a missing file the error matches [fs.ErrNotExist].
func Read(path string, limit int64) ([]byte, error) {
	b, err := ReadBytes(path, limit)
	if err != nil {
		return nil, err
	}
	return Decode(path, b)
}

// ReadBytes is [Read] without the decoding, for files that may be compressed.
func ReadBytes(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, fileError(path, err)
	}
	if info.IsDir() {
		return nil, Errorf(path, 0, "is a folder; name a file")
	}
	if info.Size() <= limit {
		// A pipe has no size, so the limit holds for the reading too.
		buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if _, err := buf.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
			return nil, fileError(path, err)
		}
		if int64(buf.Len()) <= limit {
			return buf.Bytes(), nil
		}
	}
	return nil, Errorf(path, 0, "is larger than the limit of %s", size(limit))
}

// fileError drops the name of the system call from err.
func fileError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

func size(n int64) string {
	if n >= 1<<20 && n%(1<<20) == 0 {
		return fmt.Sprintf("%d MB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}

// Decode returns b as UTF-8 with LF line ends and no byte-order mark. It reads
// UTF-8, UTF-16 and marked UTF-32, and takes a line that is none of these to be
// Windows-1252. Binary data is an [*Error] that bears the given name.
// b is not changed, but the result may share its memory.
func Decode(name string, b []byte) ([]byte, error) {
	if enc := wideEncoding(b); enc != nil {
		if len(b)%2 != 0 {
			return nil, Errorf(name, 0, "is cut short in the middle of a character, or is not text; save it as UTF-8")
		}
		var err error
		if b, err = enc.NewDecoder().Bytes(b); err != nil {
			return nil, Errorf(name, 0, "%v; save it as UTF-8", err)
		}
	}
	b = unixLines(bytes.TrimLeft(b, "\ufeff"))
	if isBinary(b) {
		return nil, Errorf(name, 0, "holds binary data, not text; save it as UTF-8 text")
	}
	if i := bytes.IndexByte(b, 0); i >= 0 {
		return nil, Errorf(name, 1+bytes.Count(b[:i], []byte("\n")), "holds a NUL byte, so it is binary or damaged; save it as UTF-8 text")
	}
	if !utf8.Valid(b) {
		b = fromWindows1252(b)
	}
	return b, nil
}

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
)

// marks are the byte-order marks, each before any that is a prefix of it.
var marks = []struct {
	bom string
	enc encoding.Encoding
}{
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", utf16LE},
	{"\xfe\xff", utf16BE},
}

// sample is how many bytes are examined to tell what a file holds.
const sample = 4096

// wideEncoding returns b's encoding if it is UTF-16 or UTF-32, and otherwise nil.
func wideEncoding(b []byte) encoding.Encoding {
	for _, m := range marks {
		if bytes.HasPrefix(b, []byte(m.bom)) {
			return m.enc
		}
	}
	// Without a mark, UTF-16 shows in its ASCII, whose zeros all fall on one side.
	head := b[:min(len(b), sample)]
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch even, odd := zeros[0], zeros[1]; {
	case odd > len(head)/8 && odd > 8*even:
		return utf16LE
	case even > len(head)/8 && even > 8*odd:
		return utf16BE
	}
	return nil
}

// isBinary reports whether b begins with more than a stray few control characters.
func isBinary(b []byte) bool {
	head := b[:min(len(b), sample)]
	controls := 0
	for _, c := range head {
		if c < ' ' && (c < '\t' || c > '\r') && c != '\x1b' {
			controls++
		}
	}
	return controls > 2+len(head)/20
}

// unixLines turns each CRLF and lone CR into LF. So it does the CR CR LF that
// comes of writing CRLF in Windows's text mode.
func unixLines(b []byte) []byte {
	if bytes.IndexByte(b, '\r') < 0 {
		return b
	}
	out := make([]byte, 0, len(b))
	for {
		line, rest, found := bytes.Cut(b, []byte{'\r'})
		out = append(out, line...)
		if !found {
			return out
		}
		if !bytes.HasPrefix(rest, []byte("\n")) && !bytes.HasPrefix(rest, []byte("\r\n")) {
			out = append(out, '\n')
		}
		b = rest
	}
}

// fromWindows1252 decodes line by line, so that one line pasted from an older
// file doesn't garble the UTF-8 around it.
func fromWindows1252(b []byte) []byte {
	out := make([]byte, 0, len(b)+len(b)/16)
	for line := range bytes.Lines(b) {
		if utf8.Valid(line) {
			out = append(out, line...)
			continue
		}
		for _, c := range line {
			out = utf8.AppendRune(out, charmap.Windows1252.DecodeByte(c))
		}
	}
	return out
}
