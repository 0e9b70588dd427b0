package instructions

import "strings"

// frontMatter has the values of a file's keys, which are in lower case. It is
// not read as YAML, since agents accept what YAML doesn't: globs: *.ts, *.{a,b}
type frontMatter map[string]field

type field struct {
	line  int
	lines []string // what follows the colon, and the lines beneath it
}

// frontMatterEnd returns the offset after the closing ---, or 0. Text between
// two rulers is not front matter unless it starts with a key.
func frontMatterEnd(text string) int {
	end, opened, keyed := 0, false, false
	for line := range strings.Lines(text) {
		end += len(line)
		line = strings.TrimSpace(line)
		switch _, _, isKey := cutKey(line); {
		case line == "":
		case line == "---" && !opened:
			opened = true
		case line == "---" && keyed:
			return end
		case opened && isKey:
			keyed = true
		case !opened || !keyed && line[0] != '#':
			return 0
		}
	}
	return 0
}

func cutKey(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(line, ":")
	key = strings.ToLower(strings.TrimRight(key, " "))
	return key, value, ok && key != "" && key[0] != '-' && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

func parseFrontMatter(text string) frontMatter {
	front, current := frontMatter{}, ""
	for i, line := range strings.Split(text, "\n") {
		if key, value, ok := cutKey(line); ok {
			front[key], current = field{i + 1, []string{value}}, key
		} else if line = strings.TrimSpace(line); line != "---" {
			f := front[current]
			f.lines = append(f.lines, strings.TrimPrefix(line, "- "))
			front[current] = f
		}
	}
	return front
}

// word returns a key's first value, in lower case.
func (fm frontMatter) word(key string) string {
	if values := fm.list(key); len(values) > 0 {
		return strings.ToLower(values[0])
	}
	return ""
}

// list returns a key's values, whether they are quoted, bracketed, separated
// by commas or on lines of their own.
func (fm frontMatter) list(key string) []string {
	var lines []string
	for _, line := range fm[key].lines {
		line, _, _ = strings.Cut(" "+line, " #")
		if line = strings.TrimSpace(line); strings.Trim(line, "|>-~") != "" && line != "null" {
			lines = append(lines, line)
		}
	}
	text := strings.Join(lines, ",")
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	var values []string
	start, depth := 0, 0
	for i, r := range text + "," {
		switch {
		case r == '{':
			depth++
		case r == '}' && depth > 0:
			depth--
		case r == ',' && depth == 0 || i == len(text):
			if value := strings.Trim(text[start:i], " \t\"'`"); value != "" {
				values = append(values, value)
			}
			start = i + 1
		}
	}
	return values
}
