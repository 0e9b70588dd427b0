package table

import (
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// A leaf is what Parquet stores as one column: a scalar column, or one field
// of a list's items.
type leaf struct {
	*column
	list *column // nil outside a list
}

func leavesOf(columns []column) []leaf {
	leaves := make([]leaf, 0, len(columns))
	for i := range columns {
		c := &columns[i]
		if c.kind != list {
			leaves = append(leaves, leaf{c, nil})
		}
		for j := range c.fields {
			leaves = append(leaves, leaf{&c.fields[j], c})
		}
	}
	return leaves
}

func (l leaf) path() []string {
	switch {
	case l.list == nil:
		return []string{l.name}
	case l.list.ofStructs():
		return []string{l.list.name, "list", "element", l.name}
	}
	return []string{l.list.name, "list", "element"}
}

var physicalTypes = [...]format.Type{
	text:           format.ByteArray,
	integer:        format.Int64,
	number:         format.Double,
	boolean:        format.Boolean,
	optionalInt:    format.Int64,
	optionalNumber: format.Double,
	level:          format.ByteArray,
}

// schemaElements returns Parquet's schema of a row: a tree, listed depth first.
func schemaElements(name string, columns []column) []format.SchemaElement {
	elements := append(make([]format.SchemaElement, 0, 1+len(columns)), format.SchemaElement{Name: name})
	elements[0].NumChildren.Set(int32(len(columns)))
	for _, c := range columns {
		elements = appendElements(elements, c)
	}
	return elements
}

func appendElements(elements []format.SchemaElement, c column) []format.SchemaElement {
	if c.kind != list {
		return append(elements, scalarElement(c.name, c))
	}
	outer := groupElement(c.name, format.Required, 1)
	outer.LogicalType.Value = new(format.ListType)
	outer.ConvertedType.Set(deprecated.List)
	elements = append(elements, outer, groupElement("list", format.Repeated, 1))
	if !c.ofStructs() {
		return append(elements, scalarElement("element", c.fields[0]))
	}
	elements = append(elements, groupElement("element", format.Required, len(c.fields)))
	for _, f := range c.fields {
		elements = append(elements, scalarElement(f.name, f))
	}
	return elements
}

func groupElement(name string, repetition format.FieldRepetitionType, children int) format.SchemaElement {
	e := format.SchemaElement{Name: name}
	e.RepetitionType.Set(repetition)
	e.NumChildren.Set(int32(children))
	return e
}

func scalarElement(name string, c column) format.SchemaElement {
	e := format.SchemaElement{Name: name}
	e.Type.Set(physicalTypes[c.kind])
	e.RepetitionType.Set(format.Required)
	if c.nullable() {
		e.RepetitionType.Set(format.Optional)
	}
	if physicalTypes[c.kind] == format.ByteArray {
		e.LogicalType.Value = new(format.StringType)
		e.ConvertedType.Set(deprecated.UTF8)
	}
	return e
}

// typeOf describes the tree at the start of elements, and returns the rest.
// Equal descriptions mean types that decode alike.
func typeOf(elements []format.SchemaElement) (name string, rest []format.SchemaElement) {
	e, rest := elements[0], elements[1:]
	name = e.Type.V.String()
	if e.NumChildren.V > 0 {
		fields := make([]string, e.NumChildren.V)
		for i := range fields {
			field := rest[0].Name
			name, rest = typeOf(rest)
			fields[i] = field + ": " + name
		}
		name = "{" + strings.Join(fields, ", ") + "}"
	}
	return strings.ToLower(e.RepetitionType.V.String()) + " " + name, rest
}
