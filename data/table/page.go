package table

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/heed/heed/data"
)

const (
	// A page ends with the row that takes it past this many bytes of text.
	pageText = 4 << 20
	// Fewer values than this don't repay a dictionary's page.
	dictionaryFloor = 64
)

// The fastest level also has the smallest tables to set up.
var codec = &zstd.Codec{Level: zstd.SpeedFastest}

// writeChunk writes one leaf of a row group, and describes it in chunk.
func (w *writer) writeChunk(chunk *format.ColumnMetaData, l leaf, rows block) error {
	*chunk = format.ColumnMetaData{
		Type: physicalTypes[l.kind], PathInSchema: l.path(), Codec: format.Zstd,
		Encoding: []format.Encoding{format.Plain, format.RLE},
	}
	v := &w.vector
	for start := 0; start < rows.len; {
		end := v.gather(l, rows, start)
		encoding := format.Plain
		if start == 0 && end == rows.len && w.index() {
			encoding = format.RLEDictionary
			if err := w.writeDictionary(chunk); err != nil {
				return err
			}
		}
		chunk.DataPageOffset = cmp.Or(chunk.DataPageOffset, int64(len(w.file)))
		if err := w.writeValues(chunk, l, encoding); err != nil {
			return err
		}
		start = end
	}
	return nil
}

// gather loads a page's worth of a leaf from the given row on, and returns the next row.
func (v *vector) gather(l leaf, rows block, i int) int {
	v.reset()
	for size := 0; i < rows.len && size < pageText; i++ {
		if l.list == nil {
			size += v.add(rows.at(i), l.column, 0)
			continue
		}
		items := rows.at(i).items(l.list)
		v.repetitions = append(v.repetitions, 0)
		if items.len == 0 {
			v.definitions = append(v.definitions, 0)
		}
		for j := range items.len {
			if j > 0 {
				v.repetitions = append(v.repetitions, 1)
			}
			size += v.add(items.at(j), l.column, 1)
		}
	}
	return i
}

// add appends a scalar column's value, and returns how many bytes of text it has.
func (v *vector) add(r row, c *column, definition byte) int {
	var s string
	switch c.kind {
	case text:
		if s = *field[string](r, c); !utf8.ValidString(s) {
			s = strings.ToValidUTF8(s, "\uFFFD")
		}
		v.texts = append(v.texts, s)
	case integer:
		v.ints = append(v.ints, int64(*field[int](r, c)))
	case number:
		v.numbers = append(v.numbers, *field[float64](r, c))
	case boolean:
		v.bools = append(v.bools, *field[bool](r, c))
	case optionalInt:
		if o := field[data.Optional[int]](r, c); o.Known {
			v.ints, definition = append(v.ints, int64(o.Value)), definition+1
		}
	case optionalNumber:
		if o := field[data.Optional[float64]](r, c); o.Known {
			v.numbers, definition = append(v.numbers, o.Value), definition+1
		}
	case level:
		if s = field[data.Cell](r, c).Get(c.name); s != "" {
			v.texts, definition = append(v.texts, s), definition+1
		}
	}
	v.definitions = append(v.definitions, definition)
	return len(s)
}

// index makes a dictionary of the vector's texts and encodes their places in
// it, unless they are few or more than half of them are distinct.
func (w *writer) index() bool {
	const width = 16 // whole bytes, which zstd then packs
	v := &w.vector
	if len(v.texts) < dictionaryFloor {
		return false
	}
	groups := (len(v.texts) + 7) / 8
	out := binary.AppendUvarint(append(w.indexes[:0], width), uint64(groups<<1|1)) // one bit-packed run
	clear(w.places)
	var place uint16
	for i, s := range v.texts {
		if i == 0 || s != v.texts[i-1] {
			var known bool
			if place, known = w.places[s]; !known {
				if len(w.places) == min(len(v.texts)/2, 1<<width) {
					return false
				}
				place = uint16(len(w.places))
				w.places[s], v.dictionary = place, append(v.dictionary, s)
			}
		}
		out = binary.LittleEndian.AppendUint16(out, place)
	}
	for range 8*groups - len(v.texts) {
		out = binary.LittleEndian.AppendUint16(out, 0)
	}
	w.indexes = out
	return true
}

func (w *writer) writeDictionary(chunk *format.ColumnMetaData) error {
	chunk.Encoding = append(chunk.Encoding, format.RLEDictionary)
	chunk.DictionaryPageOffset = int64(len(w.file))
	words := vector{texts: w.vector.dictionary}
	w.page = words.appendPlain(w.page[:0])
	header := format.PageHeader{Type: format.DictionaryPage}
	header.DictionaryPageHeader.Set(format.DictionaryPageHeader{NumValues: int32(words.len()), Encoding: format.Plain})
	return w.writePage(chunk, &header)
}

func (w *writer) writeValues(chunk *format.ColumnMetaData, l leaf, encoding format.Encoding) error {
	v := &w.vector
	var maxRepetition uint
	if l.list != nil {
		maxRepetition = 1
	}
	maxDefinition := maxRepetition
	if l.nullable() {
		maxDefinition++
	}
	w.page = w.page[:0]
	if err := errors.Join(w.appendLevels(v.repetitions, maxRepetition), w.appendLevels(v.definitions, maxDefinition)); err != nil {
		return err
	}
	if encoding == format.Plain {
		w.page = v.appendPlain(w.page)
	} else {
		w.page = append(w.page, w.indexes...)
	}
	n, nulls := len(v.definitions), int64(len(v.definitions)-v.len())
	chunk.NumValues += int64(n)
	chunk.Statistics.NullCount += nulls
	header := format.PageHeader{Type: format.DataPage}
	header.DataPageHeader.Set(format.DataPageHeader{
		NumValues: int32(n), Encoding: encoding, Statistics: format.Statistics{NullCount: nulls},
		DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
	})
	return w.writePage(chunk, &header)
}

// appendLevels adds levels to the page, unless the leaf has no use for them.
func (w *writer) appendLevels(levels []byte, highest uint) (err error) {
	if highest == 0 {
		return nil
	}
	w.scratch, err = (&rle.Encoding{BitWidth: bits.Len(highest)}).EncodeLevels(w.scratch, levels)
	w.page = append(binary.LittleEndian.AppendUint32(w.page, uint32(len(w.scratch))), w.scratch...)
	return err
}

// appendPlain appends the values in Parquet's PLAIN encoding.
func (v *vector) appendPlain(b []byte) []byte {
	for _, s := range v.texts {
		b = plain.AppendByteArrayString(b, s)
	}
	for _, x := range v.ints {
		b = binary.LittleEndian.AppendUint64(b, uint64(x))
	}
	for _, x := range v.numbers {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(x))
	}
	for i, x := range v.bools {
		if i%8 == 0 {
			b = append(b, 0)
		}
		if x {
			b[len(b)-1] |= 1 << (i % 8)
		}
	}
	return b
}

// writePage compresses the page and adds it to the file.
func (w *writer) writePage(chunk *format.ColumnMetaData, header *format.PageHeader) (err error) {
	if len(w.page) > 1<<30 {
		return errors.New("a row holds more than 1 GB")
	}
	if w.scratch, err = codec.Encode(w.scratch, w.page); err != nil {
		return err
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(w.page)), int32(len(w.scratch))
	header.CRC = int32(crc32.ChecksumIEEE(w.scratch))
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), header)
	if err != nil {
		return err
	}
	w.file = append(append(w.file, encoded...), w.scratch...)
	chunk.TotalUncompressedSize += int64(len(encoded) + len(w.page))
	chunk.TotalCompressedSize += int64(len(encoded) + len(w.scratch))
	return nil
}
