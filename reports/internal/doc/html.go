package doc

import (
	_ "embed"
	"html"
	"strings"
)

//go:embed page.css
var pageCSS string

// HTML returns the document as one page that runs no script and loads nothing.
func (d Document) HTML() []byte {
	var w writer
	title := escapeHTML(d.Title)
	w.put(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>`, title, "</title>\n<style>\n", pageCSS, "</style>\n</head>\n<body>\n<header>\n<h1>", title, "</h1>\n")
	if len(d.Alert) > 0 {
		w.put("<div class=\"alert\" role=\"alert\">\n")
		for _, b := range d.Alert {
			b.html(&w)
		}
		w.put("</div>\n")
	}
	if d.Lead != "" {
		Paragraph(Plain(d.Lead)).html(&w)
	}
	w.put("</header>\n<nav aria-label=\"Contents\">\n")
	var contents List
	for _, s := range d.Sections {
		contents = append(contents, Ref(s.Title))
	}
	contents.html(&w)
	w.put("</nav>\n<main>\n")
	for _, s := range d.Sections {
		w.put(`<section id="`, anchor(s.Title), "\">\n<h2>", escapeHTML(s.Title), "</h2>\n")
		for _, b := range s.Blocks {
			b.html(&w)
		}
		w.put("</section>\n")
	}
	w.put("</main>\n</body>\n</html>\n")
	return w.Bytes()
}

func (h Heading) html(w *writer)   { w.put("<h3>", escapeHTML(string(h)), "</h3>\n") }
func (p Paragraph) html(w *writer) { w.put("<p>", Text(p).html(), "</p>\n") }
func (n Note) html(w *writer)      { w.put(`<p class="note">`, Text(n).html(), "</p>\n") }

func (l List) html(w *writer) {
	w.put("<ul>\n")
	for _, item := range l {
		w.put("<li>", item.html(), "</li>\n")
	}
	w.put("</ul>\n")
}

func (f Fold) html(w *writer) {
	w.put("<details>\n<summary>", f.Summary.html(), "</summary>\n")
	f.Items.html(w)
	w.put("</details>\n")
}

func (t Table) html(w *writer) {
	w.put("<figure class=\"table\">\n<figcaption>", w.caption("Table", &w.tables, t.Caption).html(), "</figcaption>\n")
	w.put("<div class=\"scroll\"><table>\n<thead><tr>")
	for _, c := range t.Columns {
		w.put(`<th scope="col"`, c.class(), ">", escapeHTML(c.Title), "</th>")
	}
	w.put("</tr></thead>\n<tbody>\n")
	for _, row := range t.Rows {
		w.put("<tr>")
		for i, c := range row {
			w.put("<td", t.Columns[i].class(), ">", c.html(), "</td>")
		}
		w.put("</tr>\n")
	}
	w.put("</tbody>\n</table></div>\n")
	if len(t.Footnote) > 0 {
		Paragraph(t.Footnote).html(w)
	}
	w.put("</figure>\n")
}

func (c Column) class() string {
	if c.Numeric {
		return ` class="n"`
	}
	return ""
}

func (f Figure) html(w *writer) {
	w.put("<figure>\n<div class=\"scroll\">\n")
	w.Write(f.SVG)
	w.put("</div>\n<figcaption>", w.caption("Figure", &w.figures, f.Caption).html(), "</figcaption>\n</figure>\n")
}

// longName is the length past which a name may break across lines in a table.
const longName = 32

func (t Text) html() string {
	var b strings.Builder
	for _, s := range t {
		text := escapeHTML(s.text)
		switch {
		case s.style == strong:
			text = "<strong>" + text + "</strong>"
		case s.style == code && len(s.text) > longName:
			text = `<code class="long">` + text + "</code>"
		case s.style == code:
			text = "<code>" + text + "</code>"
		case s.style == link:
			text = `<a href="` + escapeHTML(s.target) + `">` + text + "</a>"
		}
		b.WriteString(text)
	}
	return b.String()
}

func escapeHTML(s string) string { return html.EscapeString(oneLine(s)) }
