package format

import (
	"errors"
	"testing"

	"rea/internal/content"
	"rea/internal/content/contenttest"
	"rea/internal/files/memfs"
	"rea/internal/parse/limit"
)

// Whatever is done to a file's bytes, reading gives a tree or one of the two stated errors.
func readsOrRefuses(t *testing.T, name string, data []byte) {
	t.Helper()
	_, err := Read(memfs.Files{name: data}, name, content.Whole)
	if err != nil && !errors.Is(err, limit.ErrCannotGrade) && !errors.Is(err, limit.ErrDamaged) {
		t.Errorf("%s: %v", name, err)
	}
}

func TestGeneratedFilesAreReadAndBrokenOnesRefused(t *testing.T) {
	for _, name := range contenttest.Names {
		for seed := range uint64(40) {
			data := contenttest.Random(name, seed, 0)
			if _, err := Read(memfs.Files{name: data}, name, content.Whole); err != nil {
				t.Fatalf("%s from seed %d: %v", name, seed, err)
			}
			if at := int(seed*seed*31) % max(1, len(data)); len(data) > 0 {
				data[at] ^= 4
				readsOrRefuses(t, name, data)
				readsOrRefuses(t, name, data[:at])
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for i, name := range contenttest.Names {
		f.Add(uint8(i), contenttest.Random(name, 1, 0))
	}
	f.Fuzz(func(t *testing.T, format uint8, data []byte) {
		readsOrRefuses(t, contenttest.Names[int(format)%len(contenttest.Names)], data)
	})
}
