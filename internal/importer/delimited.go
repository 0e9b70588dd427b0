package importer

import (
	"bytes"
	"encoding/csv"
	"errors"
	"iter"
	"slices"
)

// titleLines is how far down a file the header may be.
const titleLines = 100

// sepLine matches the line by which a file tells Excel its delimiter.
var sepLine = lazy(`(?i)^"?sep=([\t -/:-@^|~])"?[,;\t]*\n`)

// A delimited is a CSV or TSV file whose header has been found.
type delimited struct {
	delimiter rune
	line      int      // of the header
	names     []string // the header's fields, without empty ones at the end
	above     []byte
	body      []byte
	rowNames  bool // rows begin with a field that the header lacks, as in R's write.table
}

func (r *reader) openDelimited(text []byte) *sheet {
	runs, survey := r.landmarks()
	d := findHeader(bytes.TrimSuffix(text, []byte("\x1a")), append(runs, survey...))
	switch {
	case d == nil:
		r.unrecognised()
		return nil
	case len(d.names) > maxColumns:
		r.problem(d.line, "has more than the limit of %d columns", maxColumns)
		return nil
	}
	r.checkTitle(d)
	if first, err := d.csv(d.body).Read(); err == nil && len(first) == len(d.names)+1 {
		d.rowNames = isDigits(first[0]) && first[len(d.names)] != "" && d.names[0] != ""
	}
	s := &sheet{line: d.line, delimiter: d.delimiter, rows: d.rows}
	s.size = min(bytes.Count(d.body, []byte("\n"))+1, len(d.body)/(2*len(d.names)), maxRows)
	for _, name := range d.names {
		s.header = append(s.header, newHeading(name, d.line))
	}
	return s
}

// findHeader picks the line and the delimiter that give the most landmarks,
// which are the names of columns. It returns nil if none gives two.
func findHeader(text []byte, landmarks []string) *delimited {
	const longestHeader = 1 << 16
	delimiters := []rune{',', ';', '\t', '|'}
	if m := sepLine().FindSubmatch(text[:min(len(text), longestHeader)]); m != nil && m[1][0] != '"' {
		delimiters = append([]rune{rune(m[1][0])}, delimiters...)
	}
	var best *delimited
	most, n, end := 1, 0, 0
	for line := range bytes.Lines(text) {
		start := end
		end += len(line)
		if n++; n > titleLines || len(line) > longestHeader {
			break
		}
		for _, delimiter := range delimiters {
			d := &delimited{delimiter: delimiter, line: n, above: text[:start], body: text[end:]}
			fields, err := d.csv(line).Read()
			if err != nil {
				continue
			}
			d.names = tidy(fields)
			var s sheet
			for _, name := range d.names {
				s.header = append(s.header, newHeading(name, n))
			}
			if found := s.has(landmarks...); found > most {
				best, most = d, found
			}
		}
	}
	return best
}

// checkTitle notes the lines above the header, and refuses any that is so full
// that it may be a row: sorting a spreadsheet can move its header down.
func (r *reader) checkTitle(d *delimited) {
	n, skipped := 0, 0
	for line := range bytes.Lines(d.above) {
		n++
		fields, _ := d.csv(line).Read()
		fields = slices.DeleteFunc(tidy(fields), func(f string) bool { return f == "" })
		switch {
		case len(fields) > max(len(d.names)/2, 3) && !isAside(fields[0]):
			r.problem(n, "this looks like a row, but the header is below it on line %d; move the header to the top", d.line)
		case len(fields) > 0 && !sepLine().Match(line):
			skipped++
		}
	}
	if skipped > 0 {
		r.note("skipped %s above the header on line %d", plural(skipped, "line"), d.line)
	}
}

func (d *delimited) csv(text []byte) *csv.Reader {
	c := csv.NewReader(bytes.NewReader(text))
	c.Comma = d.delimiter
	c.FieldsPerRecord = -1
	c.TrimLeadingSpace = d.delimiter != '\t' && d.delimiter != ' '
	c.ReuseRecord = true
	return c
}

// tidy trims each field in place, and returns them without the empty ones at the end.
func tidy(fields []string) []string {
	n := 0
	for i, f := range fields {
		if fields[i] = trim(f); fields[i] != "" {
			n = i + 1
		}
	}
	return fields[:n]
}

func (d *delimited) rows(p *problems) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		c := d.csv(d.body)
		for !p.full {
			fields, err := c.Read()
			if bad, ok := errors.AsType[*csv.ParseError](err); ok {
				p.problem(d.line+bad.StartLine, `a quotation mark is stray or never closed; put the whole field in quotes and double each " inside it`)
				continue
			} else if err != nil {
				return
			}
			line, _ := c.FieldPos(0)
			line += d.line
			filled := tidy(fields)
			if d.isFiller(filled) {
				continue
			}
			if d.rowNames {
				fields, filled = fields[1:], filled[1:]
			}
			switch width := len(d.names); {
			case len(fields) < width:
				p.problem(line, "this row has %s, but the header has %d; give every column, even if empty", plural(len(fields), "field"), width)
			case len(filled) > width:
				p.problem(line, "this row has %d fields, but the header has %d; quote any value that holds %q", len(filled), width, d.delimiter)
			case !yield(line, fields[:width]):
				return
			}
		}
	}
}

// isFiller reports whether a row is blank, a comment, or the header again, as
// where files were joined.
func (d *delimited) isFiller(fields []string) bool {
	return len(fields) == 0 || len(fields) == 1 && isAside(fields[0]) || slices.Equal(fields, d.names)
}
