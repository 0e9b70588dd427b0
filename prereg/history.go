package prereg

import (
	"strings"

	"github.com/heed/heed/data"
	"github.com/heed/heed/internal/yamlfile"
)

// ParseDeviations reads a deviations.yaml. The name is used in errors only.
func ParseDeviations(name string, content []byte) ([]data.Deviation, error) {
	var file struct {
		Version    int              `yaml:"version"`
		Deviations []data.Deviation `yaml:"deviations"`
	}
	f, err := yamlfile.Load(name, content, formatVersion, &file)
	if err != nil {
		return nil, err
	}
	for i, d := range file.Deviations {
		path := yamlfile.Index("deviations", i)
		if d.Number != i+1 {
			f.Problem(path+".number", "expected %d: deviations are numbered from 1, with no gaps", i+1)
		}
		if strings.TrimSpace(d.Change) == "" || strings.TrimSpace(d.Reason) == "" {
			f.Problem(path, "a deviation needs both a change and a reason")
		}
	}
	return file.Deviations, f.Err()
}

// ParseSource reads a source.yaml. The name is used in errors only.
func ParseSource(name string, content []byte) (*data.Source, error) {
	var source data.Source
	if _, err := yamlfile.Load(name, content, formatVersion, &source); err != nil {
		return nil, err
	}
	return &source, nil
}
