package table

import (
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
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

// An orderedGroup keeps its fields in order, where a parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// structNode returns the Parquet type of a row, or of an item within a list.
// It asks dictionary about each leaf that holds text.
func structNode(columns []column, within *column, dictionary func(leaf) bool) parquet.Node {
	g := orderedGroup{Group: make(parquet.Group, len(columns))}
	for i, c := range columns {
		g.Group[c.name] = columnNode(leaf{&columns[i], within}, dictionary)
	}
	sorted := g.Group.Fields()
	for _, c := range columns {
		i, _ := slices.BinarySearchFunc(sorted, c.name, func(f parquet.Field, name string) int {
			return strings.Compare(f.Name(), name)
		})
		g.fields = append(g.fields, sorted[i])
	}
	return g
}

func columnNode(l leaf, dictionary func(leaf) bool) parquet.Node {
	var node parquet.Node
	switch l.kind {
	case text, level:
		if dictionary(l) {
			node = parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
		} else {
			node = parquet.Encoded(parquet.String(), &parquet.Plain)
		}
	case integer, optionalInt:
		node = parquet.Int(64)
	case number, optionalNumber:
		node = parquet.Leaf(parquet.DoubleType)
	case boolean:
		node = parquet.Leaf(parquet.BooleanType)
	case list:
		if l.ofStructs() {
			return parquet.List(structNode(l.fields, l.column, dictionary))
		}
		return parquet.List(columnNode(leaf{&l.fields[0], l.column}, dictionary))
	}
	if l.nullable() {
		return parquet.Optional(node)
	}
	return node
}

// typeOf describes a node in full, so that equal descriptions mean equal types.
func typeOf(node parquet.Node) string {
	name := node.Type().String()
	if !node.Leaf() {
		var fields []string
		for _, f := range node.Fields() {
			fields = append(fields, f.Name()+": "+typeOf(f))
		}
		name = "{" + strings.Join(fields, ", ") + "}"
	}
	switch {
	case node.Optional():
		return "nullable " + name
	case node.Repeated():
		return "repeated " + name
	}
	return name
}
