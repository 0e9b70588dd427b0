package table

import (
	"errors"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

type arrowExporter struct {
	w       *ipc.FileWriter
	builder *array.RecordBuilder
	columns []column
}

func newArrow(w io.Writer, columns []column) (exporter, error) {
	s := arrow.NewSchema(arrowFields(columns), nil)
	file, err := ipc.NewFileWriter(&teller{w: w}, ipc.WithSchema(s))
	return arrowExporter{file, array.NewRecordBuilder(memory.DefaultAllocator, s), columns}, err
}

func (e arrowExporter) write(rows block) error {
	for i := range e.columns {
		appendArrow(e.builder.Field(i), rows, &e.columns[i])
	}
	record := e.builder.NewRecord()
	defer record.Release()
	return e.w.Write(record)
}

func (e arrowExporter) close() error {
	e.builder.Release()
	return e.w.Close()
}

func arrowFields(columns []column) []arrow.Field {
	fields := make([]arrow.Field, len(columns))
	for i, c := range columns {
		fields[i] = arrow.Field{Name: c.name, Type: arrowType(&c), Nullable: c.nullable()}
	}
	return fields
}

func arrowType(c *column) arrow.DataType {
	switch c.kind {
	case integer, optionalInt:
		return arrow.PrimitiveTypes.Int64
	case number, optionalNumber:
		return arrow.PrimitiveTypes.Float64
	case boolean:
		return arrow.FixedWidthTypes.Boolean
	case list:
		if c.ofStructs() {
			return arrow.ListOf(arrow.StructOf(arrowFields(c.fields)...))
		}
		return arrow.ListOf(arrowType(&c.fields[0]))
	default:
		return arrow.BinaryTypes.String
	}
}

// appendArrow appends a column of the rows to a builder of its arrowType.
func appendArrow(b array.Builder, rows block, c *column) {
	b.Reserve(rows.len)
	for i := range rows.len {
		if b, ok := b.(*array.ListBuilder); ok {
			b.Append(true)
			appendArrowItems(b.ValueBuilder(), rows.at(i).items(c), c)
			continue
		}
		v := c.value(rows.at(i))
		if v.IsNull() {
			b.AppendNull()
			continue
		}
		switch b := b.(type) {
		case *array.StringBuilder:
			b.BinaryBuilder.Append(v.ByteArray())
		case *array.Int64Builder:
			b.Append(v.Int64())
		case *array.Float64Builder:
			b.Append(v.Double())
		case *array.BooleanBuilder:
			b.Append(v.Boolean())
		}
	}
}

func appendArrowItems(b array.Builder, items block, c *column) {
	structs, ok := b.(*array.StructBuilder)
	if !ok {
		appendArrow(b, items, &c.fields[0])
		return
	}
	for range items.len {
		structs.Append(true)
	}
	for i := range c.fields {
		appendArrow(structs.FieldBuilder(i), items, &c.fields[i])
	}
}

// A teller lets an IPC file go to a pipe: its writer seeks only to ask where it is.
type teller struct {
	w       io.Writer
	written int64
}

func (t *teller) Write(p []byte) (int, error) {
	n, err := t.w.Write(p)
	t.written += int64(n)
	return n, err
}

func (t *teller) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.New("an export can't seek")
	}
	return t.written, nil
}
