package reports

import (
	"maps"
	"slices"

	"github.com/heed/heed/data"
	"github.com/heed/heed/reports/internal/doc"
)

func (r *report) provenance(p *page) {
	var source data.Source
	if r.Source != nil {
		source = *r.Source
	}
	p.say(sentence(r.Plan.Credit), sentence(source.Credit), when(source.URL != "", doc.Fill("Source: {}", doc.URL(source.URL))))
	p.list(append(each(source.Notes, sentence),
		r.recorded("model", func(c *data.CellTotal) []string { return c.ModelIDs }),
		r.recorded("agent version", func(c *data.CellTotal) []string { return c.AgentVersions }),
	)...)

	p.heading("Methods")
	if len(r.results) > 0 {
		p.list(r.methods()...)
	}

	p.heading("Reproducing this report")
	p.say(doc.Fill("{} rebuilds this report offline from the study's plan and summaries, where STUDY is its folder or built-in name. "+
		"{} derives everything again without the cache and compares, and {} gives any of the tables. The figures are also in {}.",
		doc.Code("heed report STUDY"), doc.Code("heed verify STUDY"), doc.Code("heed export"), doc.Code("report.json")))
	p.table(doc.Table{
		Caption: doc.Plain("The files that this report was made from."),
		Columns: columns([]string{"File", "Digest"}),
		Rows:    each(r.Inputs, func(in Input) []doc.Text { return []doc.Text{doc.Code(in.Name), doc.Code(in.Digest)} }),
	})
}

// recorded lists the distinct values that the runs gave for something.
func (r *report) recorded(noun string, of func(*data.CellTotal) []string) doc.Text {
	seen := map[string]bool{}
	for i := range r.Counts.Cells {
		for _, v := range of(&r.Counts.Cells[i]) {
			seen[v] = true
		}
	}
	delete(seen, "")
	return when(len(seen) > 0, doc.Fill("The runs record the {} {}.", agree(len(seen), noun, noun+"s"), names(slices.Sorted(maps.Keys(seen)))))
}

func (r *report) methods() []doc.Text {
	a := r.Plan.Analysis
	drawn := doc.Fill("estimated from {} as (hits + 1) / {}", quantity(a.Permutations, "random permutation"), count(a.Permutations+1))
	p := drawn
	if a.PValue == data.Exact {
		fallback := r.anyEstimate(func(e data.Estimate) bool { return e.Method == data.MonteCarlo })
		p = doc.Fill("exact{}", when(fallback, doc.Fill(" or, where there are too many states, {}", drawn)))
	}
	return []doc.Text{
		doc.Fill("{} is obeyed / (obeyed + violated) among completed runs, with a {} Wilson interval.", doc.Strong("Compliance"), r.level()),
		doc.Fill("{} is the mean difference in compliance over the strata with exercised runs in both arms, each weighted by those runs.", doc.Strong("An effect")),
		doc.Fill("{} is two-sided, and permutes the arms' labels within strata. Its p is {}. The exact p convolves the strata's hypergeometric distributions, ties included.",
			doc.Strong("The test"), p),
		doc.Fill("{} holds the error rate at {} within each hypothesis and set of verdicts.", doc.Strong("Holm's adjustment"), setting(a.Alpha)),
		prose(doc.Fill("{} is a percentile bootstrap over clusters, with {}.", doc.Strong("An effect's interval"), quantity(a.Resamples, "resample")), r.probe()),
		doc.Fill("{} all come from the seed {}.", doc.Strong("Random draws"), a.Seed),
	}
}
