package prereg

import (
	"fmt"

	"github.com/heed/heed/data"
)

type registrationFile struct {
	head
	HeedVersion string      `yaml:"heed_version"`
	Time        string      `yaml:"time"`
	Replaces    string      `yaml:"replaces"`
	RunsBefore  int         `yaml:"runs_before"`
	Design      data.Design `yaml:"design"`
}

// Register sets the registration's digest, and returns its registration.json.
func Register(r *data.Registration) ([]byte, error) {
	file := registrationFile{HeedVersion: r.HeedVersion, Time: r.Time, Replaces: r.Replaces, RunsBefore: r.RunsBefore, Design: r.Design}
	content, err := seal(&file, &file.head)
	r.Digest = file.Digest
	return content, err
}

// ParseRegistration reads a registration.json, and checks it against its digest.
// The name is used in errors only.
func ParseRegistration(name string, content []byte) (*data.Registration, error) {
	var f registrationFile
	if err := unseal(name, content, &f); err != nil {
		return nil, err
	}
	if f.Design.Plan == nil {
		return nil, fmt.Errorf("%s holds no plan; restore it from version control", name)
	}
	return &data.Registration{
		Digest: f.Digest, HeedVersion: f.HeedVersion, Time: f.Time, Replaces: f.Replaces, RunsBefore: f.RunsBefore, Design: f.Design,
	}, nil
}
