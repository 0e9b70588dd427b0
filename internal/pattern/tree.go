package pattern

type flags uint8

const (
	ignoreCase flags = 1 << iota
	multiline
	dotAll
	verbose
	asciiOnly
)

type op uint8

const (
	opChar      op = iota // char
	opClass               // class
	opAssert              // char is one of ^ $ A Z b B
	opSequence            // subs
	opChoice              // subs
	opGroup               // subs[0] within opener and ")"
	opRepeat              // subs[0], from min to max times
	opReference           // the text that group matched
	opCondition           // subs[0] if group matched, else subs[1]
)

// Openers of groups, spelled as both Python and the backtracking engine do.
const (
	capture   = "("
	plain     = "(?:"
	atomic    = "(?>"
	ahead     = "(?="
	notAhead  = "(?!"
	behind    = "(?<="
	notBehind = "(?<!"
)

const unbounded = -1

// A node is part of a parsed expression. Each carries the flags in force where
// it stood, so translating it needs no context.
type node struct {
	op       op
	flags    flags
	char     rune
	class    *class
	subs     []*node
	opener   string
	min, max int
	lazy     bool
	group    int
}

// A tree is a parsed expression, with what decides the engine that runs it.
type tree struct {
	root        *node
	backtracks  bool // it has a construct that Go's engine lacks
	boundaries  bool // it has a \b or \B, for which Go knows only ASCII
	innerDollar bool // it has a $ that more may follow, which Go can't match before a final newline
	size        int  // of Go's program, roughly
}

// maxLinearSize is Go's limit on a repeat count, with those nested in it.
const maxLinearSize = 1000

func newTree(root *node) *tree {
	t := &tree{root: root}
	t.size = t.survey(root, true)
	t.backtracks = t.backtracks || t.size > maxTreeSize
	return t
}

// maxTreeSize keeps the time to compile for Go's engine in milliseconds.
const maxTreeSize = 20_000

// survey notes a node's needs and returns its size.
func (t *tree) survey(n *node, last bool) int {
	size := 0
	for i, sub := range n.subs {
		size += t.survey(sub, last && n.endsWith(i))
	}
	switch n.op {
	case opAssert:
		t.boundaries = t.boundaries || (n.char == 'b' || n.char == 'B') && n.flags&asciiOnly == 0
		t.innerDollar = t.innerDollar || n.char == '$' && n.flags&multiline == 0 && !last
	case opGroup:
		t.backtracks = t.backtracks || n.opener != capture && n.opener != plain
	case opReference, opCondition:
		t.backtracks = true
	case opRepeat:
		if count := min(max(n.min, n.max), maxLinearSize+1); count > 1 {
			size = min(max(size, 1)*count, maxTreeSize+1)
			t.backtracks = t.backtracks || size > maxLinearSize
		}
	}
	return max(size, 1)
}

// endsWith reports whether nothing in n can come after its ith part.
func (n *node) endsWith(i int) bool {
	switch n.op {
	case opSequence:
		return i == len(n.subs)-1
	case opRepeat:
		return n.max == 1
	}
	return true
}
