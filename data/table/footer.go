package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// The keys of a file's metadata, besides keySeal.
const (
	keyTable   = "heed.table"
	keyVersion = "heed.version"
	keyFactors = "heed.factors"
)

// Info is what a file's footer says about it.
type Info struct {
	Table   string
	Version int
	Rows    int
	Factors []string // the columns that make up a row's cell, sorted
}

// Stat reads and checks a file's footer, and none of its rows.
func Stat(src Source) (Info, error) {
	f, err := open(src)
	if err != nil {
		return Info{}, err
	}
	return f.Info, nil
}

// A file is a Parquet file whose footer is sound.
type file struct {
	Info
	body     body
	elements []format.SchemaElement
	groups   []parquet.RowGroup
}

func open(src Source) (_ *file, err error) {
	defer recoverDamage(&err)
	body, err := checkFooter(src)
	if err != nil {
		return nil, err
	}
	p, err := parquet.OpenFile(src, src.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	f := &file{body: body, elements: p.Metadata().Schema, groups: p.RowGroups()}
	f.Table, _ = p.Lookup(keyTable)
	version, _ := p.Lookup(keyVersion)
	if f.Version, err = strconv.Atoi(version); err != nil || f.Version < 1 || f.Table == "" {
		return nil, errForeign
	}
	if known, ok := schemas[f.Table]; ok {
		// Nothing else in a later version's footer need mean what it does now.
		if err := f.checkVersion(known()); err != nil {
			return nil, err
		}
	}
	factors, _ := p.Lookup(keyFactors)
	if json.Unmarshal([]byte(factors), &f.Factors) != nil || !slices.IsSorted(f.Factors) {
		return nil, damaged(errors.New("its factors are not a sorted list"))
	}
	for _, g := range f.groups {
		if g.NumRows() < 1 || g.NumRows() > groupRows {
			return nil, damaged(fmt.Errorf("a row group has %d rows", g.NumRows()))
		}
		f.Rows += int(g.NumRows())
	}
	return f, nil
}

func (f *file) checkVersion(s *schema) error {
	if f.Version > s.version {
		return fmt.Errorf("the file is version %d of the %s table, and this heed reads up to version %d; upgrade heed",
			f.Version, s.name, s.version)
	}
	return nil
}

// columnsAs returns the file's columns, if they are those of the given table.
func (f *file) columnsAs(s *schema) (_ []column, err error) {
	defer recoverDamage(&err)
	if f.Table != s.name {
		return nil, fmt.Errorf("the file holds the table %q, not %q", f.Table, s.name)
	}
	if err := f.checkVersion(s); err != nil {
		return nil, err
	}
	columns, err := s.spread(f.Version, f.Factors)
	if err != nil {
		return nil, err
	}
	have, need := f.elements[1:], schemaElements(s.name, columns)[1:]
	for i, c := range columns {
		if len(have) == 0 || have[0].Name != c.name {
			return nil, fmt.Errorf("the %s table lacks the column %q, which should be number %d", s.name, c.name, i+1)
		}
		var got, want string
		got, have = typeOf(have)
		want, need = typeOf(need)
		if got != want {
			return nil, fmt.Errorf("the %s table's column %q has the type %q, not %q", s.name, c.name, got, want)
		}
	}
	if len(have) > 0 {
		return nil, fmt.Errorf("version %d of the %s table has no column %q", f.Version, s.name, have[0].Name)
	}
	return columns, nil
}

// recoverDamage turns a panic into an error. Only a file that is malformed
// under a valid seal gets far enough to cause one.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}
