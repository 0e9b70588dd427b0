package table

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go"

	"github.com/heed/heed/data"
)

var errCount = errors.New("it has the wrong number of values")

// A reader decodes a file's row groups, column by column.
type reader struct {
	*file
	columns []column

	vector vector
	levels [][]string // of each factor in each row of the group, "" for none
	cell   data.Cell  // of the last row decoded
}

// newReader checks the whole file, so that no row of a damaged one is seen.
func newReader(src Source, s *schema) (*reader, error) {
	f, err := open(src)
	if err != nil {
		return nil, err
	}
	columns, err := f.columnsAs(s)
	if err != nil {
		return nil, err
	}
	if err := f.body.check(); err != nil {
		return nil, err
	}
	return &reader{file: f, columns: columns, levels: make([][]string, len(f.Factors))}, nil
}

// decode fills rows, which are zero and as many as the group has.
func (r *reader) decode(group parquet.RowGroup, rows block) (err error) {
	defer recoverDamage(&err)
	chunks, factor := group.ColumnChunks(), 0
	for i := range r.columns {
		c := &r.columns[i]
		switch c.kind {
		case list:
			err = r.decodeList(c, chunks, rows)
		case level:
			err = r.decodeLevel(c, chunks[0], factor, rows)
			factor++
		default:
			if err = r.vector.load(chunks[0]); err == nil {
				err = r.vector.store(c, rows)
			}
		}
		if err != nil {
			return damaged(fmt.Errorf("column %q: %w", c.name, err))
		}
		chunks = chunks[max(1, len(c.fields)):]
	}
	return nil
}

// decodeLevel reads one factor, and makes the cells once it has read the last.
func (r *reader) decodeLevel(c *column, chunk parquet.ColumnChunk, factor int, rows block) error {
	v := &r.vector
	if err := v.load(chunk); err != nil {
		return err
	}
	if len(v.definitions) != rows.len {
		return errCount
	}
	if len(v.texts) == rows.len {
		r.levels[factor], v.texts = v.texts, r.levels[factor]
	} else {
		r.levels[factor] = make([]string, rows.len)
		scatter(v.texts, v.definitions, func(i int, s string) { r.levels[factor][i] = s })
	}
	if factor == len(r.levels)-1 {
		for i := range rows.len {
			if !r.sameCell(i) {
				r.cell = r.cellAt(i)
			}
			*field[data.Cell](rows.at(i), c) = r.cell
		}
	}
	return nil
}

// sameCell reports whether row i is in the cell of the row before it.
func (r *reader) sameCell(i int) bool {
	for f, levels := range r.levels {
		if i > 0 && levels[i] != levels[i-1] || i == 0 && levels[0] != r.cell.Get(r.Factors[f]) {
			return false
		}
	}
	return true
}

func (r *reader) cellAt(i int) data.Cell {
	cell := make(data.Cell, 0, len(r.levels))
	for f, levels := range r.levels {
		if levels[i] != "" {
			cell = append(cell, data.Level{Factor: r.Factors[f], Value: levels[i]})
		}
	}
	if len(cell) == 0 {
		return nil
	}
	return cell[:len(cell):len(cell)]
}

// decodeList reads a list's leaves, which are the first of chunks. The items
// of all the rows share one allocation.
func (r *reader) decodeList(c *column, chunks []parquet.ColumnChunk, rows block) error {
	v := &r.vector
	var items block
	for f := range c.fields {
		if err := v.load(chunks[f]); err != nil {
			return err
		}
		if f == 0 {
			if bytes.Count(v.repetitions, []byte{0}) != rows.len {
				return errCount
			}
			items = newBlock(c.slice.Elem(), len(v.definitions)-bytes.Count(v.definitions, []byte{0}))
			v.divide(items, c, rows)
		}
		v.enterList()
		if err := v.store(&c.fields[f], items); err != nil {
			return err
		}
	}
	return nil
}
