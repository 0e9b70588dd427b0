package table

import (
	"reflect"
	"unsafe"
)

// This file holds all of the package's pointer arithmetic. Offsets and sizes
// come from reflection on the row type, never from a file, and reaching a field
// through them is several times faster than through a reflect.Value.

// A block is a slice of rows, or of a list's items, whose type is not known
// at compile time.
type block struct {
	base unsafe.Pointer
	size uintptr // of one row
	len  int
}

// A row points to an element of a block.
type row struct{ p unsafe.Pointer }

func blockOf[R any](rows []R) block {
	return block{unsafe.Pointer(unsafe.SliceData(rows)), reflect.TypeFor[R]().Size(), len(rows)}
}

// newBlock returns n zero values of type t.
func newBlock(t reflect.Type, n int) block {
	return block{reflect.MakeSlice(reflect.SliceOf(t), n, n).UnsafePointer(), t.Size(), n}
}

func (b block) at(i int) row {
	if uint(i) >= uint(b.len) {
		panic("table: row out of range")
	}
	return row{unsafe.Add(b.base, uintptr(i)*b.size)}
}

// slice returns the rows from i up to j, of which there must be at least one.
func (b block) slice(i, j int) block {
	b.at(j - 1)
	return block{b.at(i).p, b.size, j - i}
}

// field returns the address of a column's value. T must be the type of its kind.
func field[T any](r row, c *column) *T { return (*T)(unsafe.Add(r.p, c.offset)) }

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	base     unsafe.Pointer
	len, cap int
}

// items returns the value of a list column.
func (r row) items(c *column) block {
	s := field[sliceHeader](r, c)
	return block{s.base, c.slice.Elem().Size(), s.len}
}

// setItems leaves no spare capacity, so that an append can't reach a neighbour.
func (r row) setItems(c *column, items block) {
	*field[sliceHeader](r, c) = sliceHeader{items.base, items.len, items.len}
}

// bytesOf returns a string's own bytes, which must not be changed.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
