package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// Parquet's own checksums leave out page headers and the footer, where one
// wrong bit can change values or ask for gigabytes. So a file carries a seal,
// which is checked before any of it is parsed: the CRC-32 of all that precedes
// the footer, then that of the rest with the seal blank, in hexadecimal.
const (
	// keySeal is the last key, so no text of a user's can follow it.
	keySeal   = "heed.integrity"
	blankSeal = "0000000000000000"
	// sealMark is the key and Thrift's header for a value of blankSeal's length.
	sealMark = keySeal + "\x18\x10"

	magic       = "PAR1"
	trailerSize = 8 // the footer's length, then magic
)

var (
	errNotParquet = errors.New("not a Parquet file, or one that was cut short; restore it from a copy")
	errForeign    = errors.New("a Parquet file that heed didn't write, or whose footer is damaged")
	errChecksum   = damaged(errors.New("its checksum doesn't match"))
)

func damaged(cause error) error {
	return fmt.Errorf("the file is damaged or was changed by another program (%w); restore it from a copy", cause)
}

func hexSum(sum uint32) string { return fmt.Sprintf("%08x", sum) }

// findSeal returns the part of a footer that is its seal, or nil.
func findSeal(footer []byte) []byte {
	i := bytes.LastIndex(footer, []byte(sealMark))
	if i < 0 || i+len(sealMark)+len(blankSeal) > len(footer) {
		return nil
	}
	return footer[i+len(sealMark):][:len(blankSeal)]
}

// seal fills in the blank seal of a whole file.
func seal(file []byte) {
	end := len(file) - trailerSize
	start := end - int(binary.LittleEndian.Uint32(file[end:]))
	body, footer := file[:start], file[start:]
	copy(findSeal(footer), hexSum(crc32.ChecksumIEEE(body))+hexSum(crc32.ChecksumIEEE(footer)))
}

// A body is the part of a file before its footer, and the checksum it should have.
type body struct {
	*io.SectionReader
	sum string
}

// checkFooter checks the footer against the seal, and leaves the body unread.
func checkFooter(src Source) (body, error) {
	end := src.Size() - trailerSize
	if end < int64(len(magic)) {
		return body{}, errNotParquet
	}
	trailer, err := readFrom(src, end)
	if err != nil {
		return body{}, err
	}
	start := end - int64(binary.LittleEndian.Uint32(trailer))
	if !bytes.HasSuffix(trailer, []byte(magic)) || start < int64(len(magic)) {
		return body{}, errNotParquet
	}
	footer, err := readFrom(src, start)
	if err != nil {
		return body{}, err
	}
	place := findSeal(footer)
	if place == nil {
		return body{}, errForeign
	}
	bodySum, footerSum := string(place[:len(place)/2]), string(place[len(place)/2:])
	copy(place, blankSeal)
	if hexSum(crc32.ChecksumIEEE(footer)) != footerSum {
		return body{}, errChecksum
	}
	return body{io.NewSectionReader(src, 0, start), bodySum}, nil
}

func (b body) check() error {
	sum := crc32.NewIEEE()
	if _, err := io.CopyN(sum, b, b.Size()); err != nil {
		return fmt.Errorf("reading the table: %w", err)
	}
	if hexSum(sum.Sum32()) != b.sum {
		return errChecksum
	}
	return nil
}

// readFrom returns the bytes from an offset to the end.
func readFrom(src Source, offset int64) ([]byte, error) {
	b := make([]byte, src.Size()-offset)
	if n, err := src.ReadAt(b, offset); n < len(b) {
		return nil, fmt.Errorf("reading the table's footer: %w", err)
	}
	return b, nil
}
