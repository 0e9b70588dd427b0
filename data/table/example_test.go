package table_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/heed/heed/data"
	"github.com/heed/heed/data/table"
)

func Example() {
	var file bytes.Buffer
	err := table.Verdicts.Write(&file, []data.Verdict{
		{Set: "registered", RunID: "0a1b", Outcome: data.Obeyed},
		{Set: "registered", RunID: "2c3d", Outcome: data.Violated, Evidence: []data.Evidence{{Kind: "command", Event: 3, Quote: "git push", Why: "pushes"}}},
	})
	if err != nil {
		log.Fatal(err)
	}

	src := bytes.NewReader(file.Bytes())
	for v, err := range table.Verdicts.Scan(src) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(v.RunID, v.Outcome)
	}
	if err := table.Export(os.Stdout, table.CSV, src); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0a1b obeyed
	// 2c3d violated
	// set,run_id,rule_id,verdict,evidence
	// registered,0a1b,,obeyed,[]
	// registered,2c3d,,violated,"[{""kind"":""command"",""event"":3,""path"":"""",""quote"":""git push"",""why"":""pushes""}]"
}
