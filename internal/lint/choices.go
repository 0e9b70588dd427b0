package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A choice has options of which a project takes one.
type choice struct {
	what    string
	options string
	// topic has the words that only restate the choice: "for installs" adds nothing to "use npm".
	topic string
	// perPurpose is set if projects take several options, each for its own things.
	perPurpose bool
}

const packageTopic = "install installation add manage manager management package dependency command operation script"

var choices = []choice{
	{what: "package manager", options: "npm pnpm yarn bun", topic: packageTopic + " node js javascript"},
	{what: "package manager", options: "pip uv poetry pipenv conda pdm", topic: packageTopic + " python"},
	{what: "test runner", options: "jest vitest mocha", topic: "test runner framework write"},
	{what: "test runner", options: "pytest unittest", topic: "test runner framework write python"},
	{what: "indentation", options: "tab tabs space spaces", topic: "indent indentation level per file"},
	{what: "kind of quotes", options: "single double", topic: "quote string literal"},
	{what: "line ending", options: "lf crlf", topic: "line ending end file"},
	{what: "spelling", options: "american british", topic: "english spelling write"},
	{what: "naming style", options: "camelcase pascalcase snake_case kebab-case", topic: "name", perPurpose: true},
}

var (
	choosing = setOf("use uses using prefer indent indented install manage run write name")
	linking  = setOf("for with as in and via project repo repository codebase code everywhere everything")
)

// A pick is a clause's stand on one choice.
type pick struct {
	rule    *rule
	option  string
	size    int // the 4 of "4 spaces", or 0
	negated bool
}

// rivalChoices finds rules that take different options for the same purpose.
func rivalChoices(rules []*rule, report func(a, b *rule, why string)) {
	for _, ch := range choices {
		options, topic := setOf(ch.options), wordSet{}
		for word := range strings.FieldsSeq(ch.topic) {
			topic[stem(word)] = true
		}
		picks := map[string][]pick{}
		for _, r := range rules {
			for _, c := range r.standing() {
				p, purpose, ok := c.pick(options, topic)
				if !ok || ch.perPurpose && purpose == "" {
					continue
				}
				p.rule = r
				for _, other := range picks[purpose] {
					if p.excludes(other) {
						report(other.rule, r, fmt.Sprintf("they disagree on the %s", ch.what))
					}
				}
				picks[purpose] = append(picks[purpose], p)
			}
		}
	}
}

// pick returns the one option that a clause takes or refuses, and what for.
func (c clause) pick(options, topic wordSet) (_ pick, purpose string, ok bool) {
	if !slices.ContainsFunc(c.words, func(word string) bool { return options[word] || strings.HasSuffix(word, "-space") && options["space"] }) {
		return pick{}, "", false
	}
	p := pick{negated: c.negated}
	var rest []string
	chosen, rejecting := c.negated, false
	for _, word := range c.words {
		if number, _, _ := strings.Cut(word, "-space"); options["space"] && strings.Trim(number, "0123456789") == "" {
			if !rejecting {
				p.size, _ = strconv.Atoi(number)
			}
			if number == word {
				continue
			}
			word = "space"
		}
		switch {
		case contrasts[word] && p.option != "":
			rejecting = true
		case rejecting && (options[word] || word == "or" || word == "than"):
		case options[word] && p.option != "" && p.option != stem(word):
			return pick{}, "", false
		case options[word]:
			p.option = stem(word)
		case choosing[word] || topic[stem(word)]:
			chosen = true
		case !linking[word]:
			rest = append(rest, stem(word))
		}
	}
	slices.Sort(rest)
	return p, strings.Join(slices.Compact(rest), " "), chosen && p.option != ""
}

func (p pick) excludes(q pick) bool {
	if p.negated || q.negated {
		return p.negated != q.negated && p.option == q.option && (p.size == q.size || p.negated && p.size == 0 || q.negated && q.size == 0)
	}
	return p.option != q.option || p.size != q.size && p.size > 0 && q.size > 0
}
