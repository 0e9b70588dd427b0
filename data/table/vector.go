package table

import (
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/heed/heed/data"
)

// A vector is one leaf of one row group, decoded. Its buffers are reused.
type vector struct {
	// Parquet's levels: a repetition of 0 starts a row, and a definition of 0
	// is a null or an empty list. They are empty where the leaf has neither.
	repetitions, definitions []byte

	// The values that are not null, in the one of these that suits the leaf.
	texts   []string
	ints    []int64
	numbers []float64
	bools   []bool

	dictionary []string
}

// len is the number of values that are not null.
func (v *vector) len() int { return len(v.texts) + len(v.ints) + len(v.numbers) + len(v.bools) }

func (v *vector) reset() {
	*v = vector{
		v.repetitions[:0], v.definitions[:0],
		v.texts[:0], v.ints[:0], v.numbers[:0], v.bools[:0], v.dictionary[:0],
	}
}

func (v *vector) load(chunk parquet.ColumnChunk) error {
	v.reset()
	pages := chunk.Pages()
	defer pages.Close()
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		err = v.appendPage(page)
		parquet.Release(page)
		if err != nil {
			return err
		}
	}
}

func (v *vector) appendPage(page parquet.Page) error {
	v.repetitions = append(v.repetitions, page.RepetitionLevels()...)
	v.definitions = append(v.definitions, page.DefinitionLevels()...)
	values, n := page.Data(), int(page.NumValues()-page.NumNulls())
	if d := page.Dictionary(); d != nil {
		if len(v.dictionary) == 0 {
			v.dictionary = appendTexts(v.dictionary, d.Page().Data(), d.Len())
		}
		texts := v.texts
		for _, i := range values.Int32()[:n] {
			texts = append(texts, v.dictionary[i])
		}
		v.texts = texts
		return nil
	}
	switch values.Kind() {
	case encoding.ByteArray:
		v.texts = appendTexts(v.texts, values, n)
	case encoding.Int64:
		v.ints = append(v.ints, values.Int64()[:n]...)
	case encoding.Double:
		v.numbers = append(v.numbers, values.Double()[:n]...)
	case encoding.Boolean:
		bits := values.Boolean()
		for i := range n {
			v.bools = append(v.bools, bits[i/8]>>(i%8)&1 == 1)
		}
	default:
		return fmt.Errorf("it has a page of %v", values.Kind())
	}
	return nil
}

// appendTexts appends a page's n strings, which share one allocation.
func appendTexts(texts []string, values encoding.Values, n int) []string {
	raw, offsets := values.ByteArray()
	all := string(raw)
	for i := range n {
		texts = append(texts, all[offsets[i]:offsets[i+1]])
	}
	return texts
}

// store sets a scalar column in every row.
func (v *vector) store(c *column, rows block) error {
	n := v.len()
	if c.nullable() {
		n = len(v.definitions)
	}
	if n != rows.len {
		return errCount
	}
	switch c.kind {
	case text:
		storeAll(v.texts, c, rows)
	case number:
		storeAll(v.numbers, c, rows)
	case boolean:
		storeAll(v.bools, c, rows)
	case integer:
		for i, x := range v.ints {
			*field[int](rows.at(i), c) = int(x)
		}
	case optionalInt:
		scatter(v.ints, v.definitions, func(i int, x int64) {
			*field[data.Optional[int]](rows.at(i), c) = data.Some(int(x))
		})
	case optionalNumber:
		scatter(v.numbers, v.definitions, func(i int, x float64) {
			*field[data.Optional[float64]](rows.at(i), c) = data.Some(x)
		})
	}
	return nil
}

func storeAll[T any](values []T, c *column, rows block) {
	for i, x := range values {
		*field[T](rows.at(i), c) = x
	}
}

// scatter calls set for each row that is not null.
func scatter[T any](values []T, definitions []byte, set func(row int, value T)) {
	next := 0
	for i, d := range definitions {
		if d != 0 {
			set(i, values[next])
			next++
		}
	}
}

// divide gives each row its share of a list column's items.
func (v *vector) divide(items block, c *column, rows block) {
	i, used := 0, 0
	for row := range rows.len {
		start := i
		for i++; i < len(v.repetitions) && v.repetitions[i] != 0; {
			i++
		}
		if v.definitions[start] != 0 {
			rows.at(row).setItems(c, items.slice(used, used+i-start))
			used += i - start
		}
	}
}

// enterList makes the definitions those of the list's items, not of its rows.
func (v *vector) enterList() {
	inner := v.definitions[:0]
	for _, d := range v.definitions {
		if d != 0 {
			inner = append(inner, d-1)
		}
	}
	v.definitions = inner
}
