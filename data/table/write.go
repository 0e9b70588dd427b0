package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/heed/heed/data"
)

// A file's bytes depend on each of these.
const (
	createdBy      = "heed"
	groupRows      = 1 << 14
	pageBytes      = 1 << 20 // a page ends with the row that takes it past this much text
	dictionarySize = 1 << 20 // bytes, past which a row group's later pages are plain
)

// The fastest level also has the smallest tables to set up.
var codec = &zstd.Codec{Level: zstd.SpeedFastest}

// encode returns the rows as a sealed Parquet file.
func encode(s *schema, rows block) ([]byte, error) {
	factors, err := factorsOf(s, rows)
	if err != nil {
		return nil, err
	}
	columns, err := s.spread(s.version, factors)
	if err != nil {
		return nil, err
	}
	factorsJSON, err := json.Marshal(append([]string{}, factors...))
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	w := parquet.NewWriter(&file,
		parquet.NewSchema(s.name, structNode(columns, nil, func(l leaf) bool { return l.repetitive(rows) })),
		&parquet.WriterConfig{CreatedBy: createdBy},
		parquet.Compression(codec),
		parquet.DataPageVersion(1),
		parquet.DataPageStatistics(false),
		parquet.DictionaryMaxBytes(dictionarySize),
		parquet.PageBufferSize(1), // each write is one page, and nothing is allocated ahead
		parquet.WriteBufferSize(0),
		parquet.KeyValueMetadata(keyTable, s.name),
		parquet.KeyValueMetadata(keyVersion, strconv.Itoa(s.version)),
		parquet.KeyValueMetadata(keyFactors, string(factorsJSON)),
		parquet.KeyValueMetadata(keySeal, blankSeal),
	)
	if err := writeGroups(w, leavesOf(columns), rows); err != nil {
		return nil, err
	}
	seal(file.Bytes())
	return file.Bytes(), nil
}

func writeGroups(w *parquet.Writer, leaves []leaf, rows block) error {
	var page []parquet.Value
	for start := 0; start < rows.len; start += groupRows {
		end := min(start+groupRows, rows.len)
		for index, out := range w.ColumnWriters() {
			for i := start; i < end; {
				page, i = leaves[index].page(page[:0], index, rows, i, end)
				if _, err := out.WriteRowValues(page); err != nil {
					return err
				}
			}
		}
		if err := w.Flush(); err != nil {
			return err
		}
	}
	return w.Close()
}

// factorsOf returns the sorted union of the rows' factors. It refuses a cell
// that would not read back as it is, because run IDs depend on cells.
func factorsOf(s *schema, rows block) ([]string, error) {
	if s.cell == nil {
		return nil, nil
	}
	factors := map[string]bool{}
	var previous data.Cell
	for i := range rows.len {
		cell := *field[data.Cell](rows.at(i), s.cell)
		if slices.Equal(cell, previous) {
			continue
		}
		for j, l := range cell {
			if l.Value == "" || !utf8.ValidString(l.Value) || j > 0 && cell[j-1].Factor >= l.Factor {
				return nil, fmt.Errorf("row %d: the cell %q needs distinct, sorted factors, each with a level in UTF-8", i+1, cell)
			}
			factors[l.Factor] = true
		}
		previous = cell
	}
	return slices.Sorted(maps.Keys(factors)), nil
}

// page appends the leaf's values in the rows from i, until end or a full page,
// and returns the next row. index is the leaf's place in the file.
func (l leaf) page(values []parquet.Value, index int, rows block, i, end int) (_ []parquet.Value, next int) {
	size, isText := 0, l.kind == text || l.kind == level
	add := func(r row, repetition, definition int) {
		v := l.value(r)
		if l.nullable() && !v.IsNull() {
			definition++
		}
		if isText {
			size += len(v.ByteArray())
		}
		values = append(values, v.Level(repetition, definition, index))
	}
	for ; i < end && size < pageBytes; i++ {
		if l.list == nil {
			add(rows.at(i), 0, 0)
			continue
		}
		items := rows.at(i).items(l.list)
		if items.len == 0 {
			values = append(values, parquet.NullValue().Level(0, 0, index))
		}
		for j := range items.len {
			add(items.at(j), min(j, 1), 1)
		}
	}
	return values, i
}

// value returns a scalar column's value in a row.
func (c *column) value(r row) parquet.Value {
	switch c.kind {
	case text:
		s := *field[string](r, c)
		if !utf8.ValidString(s) {
			s = strings.ToValidUTF8(s, "\uFFFD")
		}
		return parquet.ByteArrayValue(bytesOf(s))
	case integer:
		return parquet.Int64Value(int64(*field[int](r, c)))
	case number:
		return parquet.DoubleValue(*field[float64](r, c))
	case boolean:
		return parquet.BooleanValue(*field[bool](r, c))
	case optionalInt:
		if o := field[data.Optional[int]](r, c); o.Known {
			return parquet.Int64Value(int64(o.Value))
		}
	case optionalNumber:
		if o := field[data.Optional[float64]](r, c); o.Known {
			return parquet.DoubleValue(o.Value)
		}
	case level:
		if s := field[data.Cell](r, c).Get(c.name); s != "" {
			return parquet.ByteArrayValue(bytesOf(s))
		}
	}
	return parquet.NullValue()
}

// repetitive reports whether a text leaf is worth a dictionary: whether, in the
// first row group, there are enough values and at most half are distinct.
func (l leaf) repetitive(rows block) bool {
	const enough = 64
	if l.list == nil && rows.len < enough {
		return false
	}
	values, _ := l.page(nil, 0, rows, 0, min(rows.len, groupRows))
	distinct := map[string]bool{}
	for _, v := range values {
		if !distinct[string(v.ByteArray())] {
			distinct[string(v.ByteArray())] = true
		}
	}
	return len(values) >= enough && 2*len(distinct) <= len(values)
}
