package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A sentence is plain text and the lines that it came from.
type sentence struct {
	text string
	span
	tag string // the name of the tag that opened it
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// abbreviations end in a dot that never ends a sentence.
	abbreviations = wordSet("e.g i.e eg ie vs cf incl excl approx esp resp viz ex fig mr mrs ms dr z.b bzw p.ej")
	// dangling words can't end a sentence, so the next line goes on with it.
	dangling = wordSet(`a an the and or nor but of to in on at by for from with without into as than via under unless if when
		that which is are be not never always must should shall may can use run prefer avoid don't do please you we your its their`)
	// openers start a new rule, even after a line with no full stop.
	openers = wordSet(`always never do don't don’t dont avoid use run prefer keep ensure make no only write add follow please
		you all every each when before after if update commit put place include`)
)

// sentences splits a paragraph. A line that ends with no full stop ends its
// sentence too, where the paragraph is really a list without bullets.
func sentences(pieces []piece) []sentence {
	if len(pieces) == 0 {
		return nil
	}
	stop, _ := utf8.DecodeLastRuneInString(strings.TrimRight(pieces[len(pieces)-1].text, closers))
	punctuated := strings.ContainsRune(".!?:。！？：", stop)
	var out []sentence
	first := 0
	for i := 1; i <= len(pieces); i++ {
		if i == len(pieces) || pieces[i].apart || startsAfresh(pieces[i-1].text, pieces[i].text, punctuated) {
			out = split(out, pieces[first:i])
			first = i
		}
	}
	return out
}

func startsAfresh(before, line string, punctuated bool) bool {
	first, _ := utf8.DecodeRuneInString(line)
	last, _ := utf8.DecodeLastRuneInString(before)
	word, _, _ := strings.Cut(line, " ")
	opens := openers[strings.ToLower(strings.TrimRight(word, ":,"))]
	switch {
	case isBullet(first):
		return true
	case strings.ContainsRune(",(—–-/&，、", last), dangling[strings.ToLower(before[strings.LastIndexByte(before, ' ')+1:])]:
		return false
	case last == '.':
		return opens && !endsInAbbreviation(before[:len(before)-1])
	case unicode.IsUpper(first):
		return opens && last != ':' || !punctuated && last != ':' || isLabelled(line)
	case unicode.IsLower(first):
		return opens && !punctuated && last != ':'
	}
	return !punctuated && unicode.IsLetter(first)
}

// isLabelled reports whether a line starts like "Build command: ...".
func isLabelled(line string) bool {
	label, _, ok := strings.Cut(line, ":")
	return ok && strings.Count(label, " ") < 3 && !strings.ContainsAny(label, "`.,") && !strings.HasPrefix(line[len(label):], "://")
}

// bullets are those that Markdown doesn't know.
const bullets = "•◦▪▫‣∙·●○■□・"

func isBullet(c rune) bool { return strings.ContainsRune(bullets, c) || unicode.Is(unicode.So, c) }

// split joins wrapped lines, and appends their sentences.
func split(out []sentence, pieces []piece) []sentence {
	text := pieces[0].text
	if len(pieces) > 1 {
		var b strings.Builder
		for _, p := range pieces {
			b.WriteString(p.text)
			b.WriteByte(' ')
		}
		text = b.String()[:b.Len()-1]
	}
	at, atEnd := 0, len(pieces[0].text)
	lineOf := func(offset int) int {
		for ; offset > atEnd; atEnd += 1 + len(pieces[at].text) {
			at++
		}
		return pieces[at].line
	}
	for start := 0; start < len(text); {
		end := start + sentenceEnd(text[start:])
		if s := strings.TrimSpace(strings.TrimLeft(text[start:end], bullets)); s != "" {
			out = append(out, sentence{s, span{lineOf(start), lineOf(end - 1)}, pieces[0].tag})
		}
		for start = end; start < len(text) && text[start] == ' '; {
			start++
		}
	}
	return out
}

const closers = `"')]”’»）」`

// sentenceEnd returns the length of the first sentence. None ends inside code or brackets.
func sentenceEnd(text string) int {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '`':
			i += 1 + strings.IndexByte(text[i+1:], '`')
		case '(':
			if n := strings.IndexByte(text[i:min(len(text), i+300)], ')'); n > 0 && strings.Count(text[i:i+n], "`")%2 == 0 {
				i += max(n-2, 0)
			}
		case '.', '!', '?':
			rest := strings.TrimLeft(text[i+1:], closers)
			if strings.HasPrefix(rest, " ") && endsSentence(text[:i], text[i], rest[1:]) {
				return len(text) - len(rest)
			}
		case "。"[0], "！"[0]:
			if c, size := utf8.DecodeRuneInString(text[i:]); strings.ContainsRune("。！？", c) {
				return len(text) - len(strings.TrimLeft(text[i+size:], closers))
			}
		}
	}
	return len(text)
}

func endsSentence(before string, stop byte, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	word, _, _ := strings.Cut(after, " ")
	switch {
	case strings.HasSuffix(before, " "), len(before) < 4 && strings.Trim(before, "0123456789") == "": // "git add . " or "1. "
		return false
	case stop == '.' && (endsInAbbreviation(before) || strings.HasSuffix(before, "..")):
		return false
	case strings.HasSuffix(before, "etc"), stop != '.':
		return unicode.IsUpper(next)
	}
	return !unicode.IsLower(next) || openers[word]
}

func endsInAbbreviation(text string) bool {
	return abbreviations[strings.ToLower(text[strings.LastIndexAny(text, " (")+1:])]
}
