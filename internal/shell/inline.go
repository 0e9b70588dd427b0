package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// A snippet evaluates just enough Python or JavaScript to follow literal strings, through
// variables and paths, to the calls that write files or run commands. It ignores control flow.
type snippet struct {
	a      *analyser
	p      process
	python bool
	argv   []string
	tokens []token
	vars   map[string]value
	depth  int
}

// A value is what an expression is known to be.
type value struct {
	texts  []string // the strings it may be, or a list's elements; nil when unknown
	list   bool
	name   string  // the dotted name of something that is not a known variable, such as os.path
	key    string  // the keyword it was passed under
	fields []value // the entries of an object literal
	opened int     // for a file open for writing, its place in Command.Writes, counted from 1
}

func text(s string) value { return value{texts: []string{s}} }

func (v value) strings() []string {
	if v.texts == nil {
		return []string{unknown}
	}
	return v.texts
}

// one returns the value's string if it has exactly one.
func (v value) one() string {
	if len(v.texts) != 1 || v.list {
		return unknown
	}
	return v.texts[0]
}

func (a *analyser) inline(src string, python bool, argv []string, p process) {
	if !a.spend(len(src)) {
		return
	}
	s := snippet{a: a, p: p, python: python, argv: argv, tokens: tokenise(src, python), vars: map[string]value{}}
	for len(s.tokens) > 0 {
		s.item()
	}
}

func (s *snippet) peek(i int) token {
	if i >= len(s.tokens) {
		return token{}
	}
	return s.tokens[i]
}

func (s *snippet) accept(marks set) bool {
	t := s.peek(0)
	if t.kind > identifier || !marks.has(t.text) {
		return false
	}
	s.tokens = s.tokens[1:]
	return true
}

// item reads a binding or an expression, and always takes at least one token.
func (s *snippet) item() value {
	name, next := s.peek(0), s.peek(1)
	if name == (token{identifier, "$"}) && next.kind == template { // Bun's shell
		s.tokens = s.tokens[2:]
		s.command([]value{s.literal(next)})
		return value{}
	}
	if name.kind != identifier || next.kind > identifier {
		return s.expression()
	}
	switch {
	case next.text == "=" || next.text == ":" && s.depth > 0:
		s.tokens = s.tokens[2:]
		v := s.expression()
		if t := s.peek(0); t.kind == identifier && t.text == "if" || t == (token{punctuation, "?"}) {
			v = value{}
		}
		if next.text == "=" && (!s.python || s.depth == 0) {
			s.vars[name.text] = v
		}
		v.key = name.text
		return v
	case next.text == "+=":
		delete(s.vars, name.text)
	case name.text == "for":
		s.loop()
		return value{}
	case name.text == "from" && s.peek(2).text == "import":
		for s.tokens = s.tokens[3:]; s.peek(0).kind == identifier; s.accept(",") {
			s.vars[s.tokens[0].text] = value{name: next.text + "." + s.tokens[0].text}
			s.tokens = s.tokens[1:]
		}
		return value{}
	case name.text == "def" || name.text == "function":
		// Parameters hide the variables of the same name, and the name being defined is no call.
		for len(s.tokens) > 0 && !s.accept(")") {
			delete(s.vars, s.tokens[0].text)
			s.tokens = s.tokens[1:]
		}
		return value{}
	}
	v := s.expression()
	if s.accept("as") {
		s.vars[s.peek(0).text] = v
	}
	return v
}

// loop reads the head of a for loop. A single variable over a literal list may be any of its elements.
func (s *snippet) loop() {
	s.accept("for")
	s.accept("(")
	s.accept("const let var")
	var names []string
	for s.peek(0).kind == identifier && !set("in of").has(s.peek(0).text) {
		names = append(names, s.tokens[0].text)
		delete(s.vars, s.tokens[0].text)
		s.tokens = s.tokens[1:]
		s.accept(",")
	}
	if s.accept("in of") {
		if v := s.expression(); v.list && len(names) == 1 {
			s.vars[names[0]] = value{texts: v.texts}
		}
	}
}

func (s *snippet) expression() value {
	v := s.term()
	for {
		switch {
		case s.accept("+"):
			v = s.combine(v, "", s.term())
		case s.accept("/"):
			v = s.combine(v, "/", s.term())
		case s.accept("%"):
			s.term()
			v = value{}
		default:
			return v
		}
	}
}

func (s *snippet) combine(x value, separator string, y value) (v value) {
	if x.list || y.list {
		return value{texts: slices.Concat(x.strings(), y.strings())[:min(maxWords, len(x.strings())+len(y.strings()))], list: true}
	}
	if x.texts == nil && y.texts == nil || len(x.texts)*len(y.texts) > maxWords {
		return value{}
	}
	for _, left := range x.strings() {
		for _, right := range y.strings() {
			if s.a.bytes += len(left) + len(right); s.a.bytes > maxBytes {
				return value{}
			}
			v.texts = append(v.texts, left+separator+right)
		}
	}
	return v
}

// term reads an operand with the attributes, calls and subscripts that follow it.
func (s *snippet) term() value {
	if len(s.tokens) == 0 {
		return value{}
	}
	t := s.tokens[0]
	s.tokens = s.tokens[1:]
	var v, receiver value
	switch {
	case t.kind >= plainString:
		for v = s.literal(t); s.python && s.peek(0).kind >= plainString; s.tokens = s.tokens[1:] {
			v = s.combine(v, "", s.literal(s.tokens[0]))
		}
	case t.kind == identifier:
		if set("in of with return await if else and or not").has(t.text) {
			return value{}
		}
		if v = s.vars[t.text]; v.name == "" {
			v.name = t.text
		}
		v.key = ""
	case t.text == "{":
		v.fields = s.bracketed("}")
	case t.text == "(" || t.text == "[":
		items := s.bracketed(") ]")
		if t.text == "(" && len(items) == 1 {
			v = items[0]
			break
		}
		v.list = true
		for _, item := range items {
			v.texts = append(v.texts, item.one())
		}
	default:
		return value{}
	}
	for {
		switch {
		case s.peek(1).kind == identifier && s.accept("."):
			receiver, v = v, value{name: v.name + "." + s.tokens[0].text}
			v.texts, v.list = s.attribute(receiver, v.name)
			s.tokens = s.tokens[1:]
		case s.accept("("):
			receiver, v = value{}, s.call(v.name, receiver, s.bracketed(")"))
		case s.accept("["):
			i, err := strconv.Atoi(s.peek(0).text)
			single := s.peek(1).text == "]"
			s.bracketed("]")
			if elements := v.texts; err == nil && single && v.list && i < len(elements) {
				v = text(elements[i])
			} else {
				v = value{}
			}
		default:
			return v
		}
	}
}

// attribute returns the value of the few attributes that are known.
func (s *snippet) attribute(of value, dotted string) (texts []string, list bool) {
	switch {
	case dotted == "sys.executable":
		return []string{"python"}, false
	case dotted == "sys.argv" || dotted == "process.argv":
		return s.argv, true
	case strings.HasSuffix(dotted, ".parent") && of.one() != unknown:
		return []string{path.Dir(of.one())}, false
	}
	return nil, false
}

// bracketed reads items up to a closing bracket. One that is more than a single expression is unknown.
func (s *snippet) bracketed(closers set) (items []value) {
	if s.depth++; s.depth > 100 {
		s.a.doubt(s.p.source, "its code is nested too deeply")
		s.tokens = nil
	}
	for fresh := true; len(s.tokens) > 0 && !s.accept(closers); {
		switch {
		case s.accept("\n"):
		case s.accept(","):
			fresh = true
		case fresh:
			items, fresh = append(items, s.item()), false
		default:
			s.item()
			items[len(items)-1] = value{}
		}
	}
	s.depth--
	return items
}

// literal fills in the fields of a template.
func (s *snippet) literal(t token) value {
	if t.kind == plainString {
		return text(t.text)
	}
	opener := "${"
	if s.python {
		opener = "{"
	}
	v := text("")
	for rest := t.text; rest != ""; {
		before, after, found := strings.Cut(rest, opener)
		if v = s.combine(v, "", text(before)); !found {
			break
		}
		var field string
		field, rest, _ = strings.Cut(after, "}")
		v = s.combine(v, "", s.vars[field])
	}
	return v
}
