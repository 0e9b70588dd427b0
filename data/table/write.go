package table

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/heed/heed/data"
)

const (
	createdBy = "heed"
	groupRows = 1 << 14
)

// A writer builds a file from parquet-go's encodings and Thrift types. The
// library's own Writer won't do: it cuts a dictionary's indexes into runs in
// one way with AVX2 and in another without, so its bytes depend on the machine.
type writer struct {
	file []byte

	// Reused from page to page.
	vector                 vector
	page, scratch, indexes []byte
	places                 map[string]uint16 // in the dictionary
}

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
	footer := format.FileMetaData{
		Version:   1,
		Schema:    schemaElements(s.name, columns),
		NumRows:   int64(rows.len),
		RowGroups: []format.RowGroup{},
		CreatedBy: createdBy,
		KeyValueMetadata: []format.KeyValue{
			{Key: keyTable, Value: s.name},
			{Key: keyVersion, Value: strconv.Itoa(s.version)},
			{Key: keyFactors, Value: string(factorsJSON)},
			{Key: keySeal, Value: blankSeal},
		},
	}
	w, leaves := writer{file: []byte(magic), places: map[string]uint16{}}, leavesOf(columns)
	for start := 0; start < rows.len; start += groupRows {
		group, err := w.writeGroup(leaves, rows.slice(start, min(start+groupRows, rows.len)))
		if err != nil {
			return nil, err
		}
		group.Ordinal = int16(len(footer.RowGroups))
		footer.RowGroups = append(footer.RowGroups, group)
	}
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &footer)
	if err != nil {
		return nil, err
	}
	file := binary.LittleEndian.AppendUint32(append(w.file, encoded...), uint32(len(encoded)))
	file = append(file, magic...)
	seal(file)
	return file, nil
}

func (w *writer) writeGroup(leaves []leaf, rows block) (format.RowGroup, error) {
	group := format.RowGroup{NumRows: int64(rows.len), Columns: make([]format.ColumnChunk, len(leaves))}
	for i, l := range leaves {
		chunk := &group.Columns[i].MetaData
		if err := w.writeChunk(chunk, l, rows); err != nil {
			return group, fmt.Errorf("column %q: %w", chunk.PathInSchema[0], err)
		}
		group.TotalByteSize += chunk.TotalUncompressedSize
	}
	return group, nil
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
