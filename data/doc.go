// Package data defines what heed's packages say to each other: a study's plan
// and the rows of its tables. It holds plain structs and depends only on the
// standard library.
//
// A `col` tag names a field's column; package table turns such rows into
// Parquet and back. A `yaml` tag names a key of a file that people write.
package data
