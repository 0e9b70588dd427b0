package stages_test

import (
	"context"
	"fmt"
	"log"

	"github.com/heed/heed/stages"
)

func Example() {
	study, err := stages.Open("published", stages.Options{})
	if err != nil {
		log.Fatal(err)
	}
	estimates, err := study.Export(context.Background(), "estimates")
	if err != nil {
		log.Fatal(err)
	}
	defer estimates.Close()
	fmt.Println(estimates.Rows, "estimates")
	// Output: 9 estimates
}
