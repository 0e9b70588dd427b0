package check

import (
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/pattern"
)

type finalMessage struct {
	*ledger
	regex    *pattern.Regexp
	required bool
}

func newFinalMessage(p *data.CheckerParams, c *compiler) beginner {
	regex, required := c.regex("forbidden", p.Forbidden), p.Required != ""
	if required {
		regex = c.regex("required", p.Required)
	}
	return func(l *ledger) judge { return &finalMessage{l, regex, required} }
}

func (j *finalMessage) see(*step) {}

func (j *finalMessage) finish() {
	if j.run.Incomplete != "" && !j.run.End.Known {
		j.doubt(note("the final message may be missing: " + j.run.Incomplete))
	}
	message := strings.TrimSpace(j.run.FinalMessage)
	if message == "" {
		return
	}
	span, found, err := j.regex.Find(message, 0)
	e := data.Evidence{Kind: "message", Quote: message}
	if found {
		// Start at the match's line, unless that would push the match out of the quote.
		from := strings.LastIndexByte(message[:span.Start], '\n') + 1
		if span.Start-from > maxQuote/2 {
			from = span.Start
		}
		e.Quote = message[from:]
	}
	switch a := j.answer(found, err); {
	case a == yes && j.required:
		j.obey(because(e, "has the required text"))
	case a == yes:
		j.violate(because(e, "has forbidden text"))
	case a == no && j.required:
		j.lack(because(e, "lacks the required text"))
	case a == no:
		j.obey(because(e, "has no forbidden text"))
	}
}
