package stages

import (
	"fmt"

	"github.com/heed/heed/internal/yamlfile"
	"github.com/heed/heed/pipeline"
)

// settings turns a decoded file into a stage's parameters, one a setting, so
// that status can name the very setting that changed.
func settings[T any](decoded T) []pipeline.Param {
	var params []pipeline.Param
	for _, f := range yamlfile.Flatten(decoded) {
		params = append(params, pipeline.Param{Name: f.Path, Value: f.Value})
	}
	return params
}

// meaning digests a decoded file. Comments, layout and line ends don't count.
func meaning[T any](decoded T) pipeline.Digest {
	var text []byte
	for _, f := range yamlfile.Flatten(decoded) {
		text = fmt.Appendf(text, "%q=%q\n", f.Path, f.Value)
	}
	return pipeline.Sum(text)
}
