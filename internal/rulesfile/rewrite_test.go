package rulesfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/heed/heed/data"
)

func TestRewrite(t *testing.T) {
	move := func(r *data.Rules) { r.Rules[0].Source.Lines = []int{2, 2} }
	add := func(r *data.Rules) {
		r.Rules = append(r.Rules, data.Rule{ID: "z", Text: "Z", Status: data.Uncheckable})
	}
	const z = "- id: z\n  text: Z\n  status: uncheckable\n"
	for _, c := range []struct {
		name, before string
		change       func(*data.Rules)
		after        string
	}{
		{"nothing", "rules: [ {id: a} ] # x", func(*data.Rules) {}, "rules: [ {id: a} ] # x"},
		{
			"one value", "# top\nsandbox: {cpus: 2}\nrules:\n# a\n-   id:  a # mine\n    source:\n      file: f # here\n      lines: [1, 1] # old\n    text: |\n      # no comment\n\n      b\n# end\n", move,
			"# top\nsandbox: {cpus: 2}\nrules:\n# a\n-   id:  a # mine\n    source:\n      file: f # here\n      # old\n      lines: [2, 2]\n    text: |\n      # no comment\n\n      b\n# end\n",
		},
		{
			"first key, and CRLF", "rules:\r\n- source: {file: f, lines: [1, 1]}\r\n  id: a\r\n", move,
			"rules:\r\n- source:\r\n    file: f\r\n    lines: [2, 2]\r\n  id: a\r\n",
		},
		{
			"new key", "rules:\n- id: a\n", func(r *data.Rules) { r.Rules[0].Status = data.Disabled },
			"rules:\n- id: a\n  status: disabled\n",
		},
		{"added", "rules:\n- {id: a}\n# end\n", add, "rules:\n- {id: a}\n\n" + z + "# end\n"},
		{"first rule", "rules: [] # none\n", add, "# none\nrules:\n  - id: z\n    text: Z\n    status: uncheckable\n"},
		{
			"removed", "rules:\n# about a\n- id: a # why\n\n- id: b\n", func(r *data.Rules) { r.Rules = r.Rules[1:] },
			"rules:\n# about a\n# why\n\n- id: b\n",
		},
		{"all removed", "rules:\n- id: a # why\n", func(r *data.Rules) { r.Rules = nil }, "# why\nrules: []\n"},
		{"JSON", "# x\n{\n\"rules\": []\n}", add, "# x\nversion: 1\nrules:\n  - id: z\n    text: Z\n    status: uncheckable\n"},
	} {
		old, err := Parse("r.yaml", []byte(c.before))
		if err != nil {
			t.Fatal(err)
		}
		rules := mustParse(t, Marshal(old))
		c.change(rules)
		got, err := Rewrite("r.yaml", []byte(c.before), old, rules)
		if diff := cmp.Diff(c.after, string(got)); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", c.name, err, diff)
		}
	}
}

func TestRewriteRefusesADesign(t *testing.T) {
	content := fixture(t, "design.yaml")
	if _, err := Rewrite("d.yaml", content, mustParse(t, content), &data.Rules{}); err == nil || !strings.Contains(err.Error(), "design") {
		t.Errorf("got %v", err)
	}
}
