package pipeline

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"
)

// GCOptions say which cache entries to drop. Damaged index files, blobs that
// no entry names and the leavings of killed runs always go.
type GCOptions struct {
	UnusedFor time.Duration // if positive, drop entries last used longer ago
	MaxBytes  int64         // if positive, drop the least recently used until the rest fit
	All       bool
}

// Freed says what [GC] removed and what it left.
type Freed struct {
	Files     int   `json:"files"`
	Bytes     int64 `json:"bytes"`
	KeptBytes int64 `json:"kept_bytes"`
}

func (f *Freed) add(info fs.FileInfo) {
	f.Files++
	f.Bytes += info.Size()
}

// GC trims the cache in dir. It removes only files of the cache's own layout,
// whatever else dir holds, and is safe while others use the cache.
func GC(dir string, opts GCOptions) (Freed, error) {
	c := newCache(dir, nil)
	freed := c.sweep()
	var firstErr error
	remove := func(path string, info fs.FileInfo) {
		if err := os.Remove(path); err == nil {
			freed.add(info)
		} else if firstErr == nil && !errors.Is(err, fs.ErrNotExist) {
			firstErr = err
		}
	}

	unclaimed := make(map[Digest]fs.FileInfo)
	for _, info := range c.list(blobsDir) {
		var d Digest
		if d.UnmarshalText([]byte(info.Name())) == nil {
			unclaimed[d] = info
		}
	}
	index := c.list(indexDir)
	slices.SortStableFunc(index, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	full := opts.All
	for _, info := range index {
		var key Key
		if key.UnmarshalText([]byte(info.Name())) != nil {
			continue
		}
		m, err := c.read(key)
		if err != nil || opts.UnusedFor > 0 && time.Since(info.ModTime()) > opts.UnusedFor {
			remove(c.indexPath(key), info)
			continue
		}
		size, blobs := info.Size(), make(map[Digest]bool)
		for _, a := range m.artefacts() {
			if blob, ok := unclaimed[a.Digest]; ok && !blobs[a.Digest] {
				blobs[a.Digest] = true
				size += blob.Size()
			}
		}
		if full = full || opts.MaxBytes > 0 && freed.KeptBytes+size > opts.MaxBytes; full {
			remove(c.indexPath(key), info)
			continue
		}
		freed.KeptBytes += size
		for d := range blobs {
			delete(unclaimed, d)
		}
	}
	for d, info := range unclaimed {
		remove(c.blobPath(d), info)
	}
	return freed, firstErr
}
