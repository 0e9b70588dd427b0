package pipeline_test

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/heed/heed/pipeline"
)

func Example() {
	cache, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)

	g, err := pipeline.New(pipeline.Stage{
		Name: "greeting",
		Kind: pipeline.Derivation,
		Run: func(_ context.Context, j *pipeline.Job) error {
			return j.Write("hello.txt", func(w io.Writer) error {
				_, err := io.WriteString(w, "hello")
				return err
			})
		},
	})
	if err != nil {
		panic(err)
	}
	runner := pipeline.Runner{Cache: cache}
	for range 2 {
		result, err := runner.Run(context.Background(), g)
		if err != nil {
			panic(err)
		}
		fmt.Println(result.Outputs("greeting")[0].Name, result.Stages[0].State)
		result.Close()
	}
	// Output:
	// hello.txt ran
	// hello.txt up to date
}
