package format

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/parse/compression"
	"rea/internal/testkit/testenv"
)

// samples holds a file of each desktop format, without its compression.
func samples() memfs.Files {
	files := testenv.Must(memfs.Load(os.DirFS("testdata/media")))
	for _, f := range families() {
		if compression.Promised(f.name) == nil {
			files[f.name] = []byte(f.file)
		}
	}
	files["m.tar"] = []byte(tarOf("m/a.txt", "Clay\nSand\n", "m/b.yaml", "n: 1", "empty/", ""))
	return files
}

func TestDesktopFilesWithRandomDamageAreReadOrRefused(t *testing.T) {
	files := samples()
	for _, name := range files.Names() {
		random := rand.New(rand.NewPCG(18, uint64(len(name))))
		for range 60 {
			data := slices.Clone(files[name])
			// A file's structure is mostly at its start.
			at := random.IntN(min(len(data), 1<<random.IntN(14)))
			switch random.IntN(3) {
			case 0:
				data = data[:at]
			case 1:
				data[at] = []byte{0, 1, 0x7f, 0xff, '(', '"', '-'}[random.IntN(7)]
			default:
				data = slices.Insert(data, at, data[random.IntN(at+1):at]...)
			}
			readsOrRefuses(t, name, data)
		}
	}
}

// trails lists the way to each node that a guard would compare.
func trails(at content.Trail) (all []content.Trail) {
	for _, child := range at.Last().Children {
		if !child.Is(content.Formatting) {
			all = append(append(all, at.To(child)), trails(at.To(child))...)
		}
	}
	return all
}

func wrongEdits(file *content.File) (ops []content.Op) {
	for _, at := range trails(content.Trail{file.Root}) {
		ops = append(ops, content.Op{Verb: content.Remove, At: at})
		if at.Last().Text != "" && at.Last().Type != content.Length {
			ops = append(ops, content.Op{Verb: content.Set, At: at, Text: "123456"})
		}
	}
	return ops
}

func TestEditorsMakeWrongAndEquivalentStates(t *testing.T) {
	files := samples()
	for _, name := range files.Names() {
		file := testenv.Must(Read(files, name, content.Whole))
		before := seen(t, name, string(files[name]))
		differs := func(data []byte, err error) (made, changed bool) {
			if errors.Is(err, content.ErrUnsupported) {
				return false, false
			}
			return true, content.Differences(before, seen(t, name, string(testenv.Must(data, err)))) != nil
		}
		for _, equivalent := range []func(*content.File) ([]byte, error){file.Editor.Respell, file.Editor.Repack} {
			if equivalent == nil {
				continue
			}
			if _, changed := differs(equivalent(file)); changed {
				t.Errorf("%s reads otherwise once it is written anew", name)
			}
		}
		wrong := 0
		for _, op := range wrongEdits(file) {
			if made, changed := differs(file.Editor.Apply(file, []content.Op{op})); changed {
				wrong++
			} else if made && op.Verb == content.Set {
				t.Errorf("%s: setting %s changed nothing", name, op.At.Last().Name)
			}
		}
		if wrong == 0 {
			t.Errorf("%s: no wrong state was made", name)
		}
	}
}
