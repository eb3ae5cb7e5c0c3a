package content

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"rea/internal/content/contenttest"
	"rea/internal/files/memfs"
	"rea/internal/testkit/gradertest"
)

func TestGoAndPythonReadGeneratedFilesAlike(t *testing.T) {
	for _, name := range contenttest.Names {
		for seed := range uint64(40) {
			data := contenttest.Random(name, seed, 0)
			if _, err := readBoth(t, memfs.Files{name: data}, name, seed%4 > 0); err != nil {
				t.Fatalf("%s from seed %d: %v", name, seed, err)
			}
			if at := int(seed*seed*31) % max(1, len(data)); seed%2 == 0 && len(data) > 0 {
				data[at] ^= 4
				_, _ = readBoth(t, memfs.Files{name: data}, name, true)
				_, _ = readBoth(t, memfs.Files{name: data[:at]}, name, true)
			}
		}
	}
}

func TestDifferencesAreEmptyJustWhenDigestsAreEqual(t *testing.T) {
	random, equal := rand.New(rand.NewPCG(1, 2)), 0
	var tree func(depth int) *Node
	tree = func(depth int) *Node {
		node := &Node{Name: "ab"[random.IntN(2):][:1], Text: "x"[:random.IntN(2)], Traits: Traits(random.IntN(2))}
		for range random.IntN(2*depth + 1) {
			node.add(tree(depth - 1))
		}
		return node
	}
	const trials = 5000
	for range trials {
		old := tree(2)
		current := old.clone()
		current.Walk(func(node *Node) bool {
			switch random.IntN(12) {
			case 0, 1, 2:
				slices.Reverse(node.Children)
			case 3:
				node.Traits ^= Ordered
			case 4:
				node.Children = tree(1).Children
			}
			return true
		})
		same := old.Digest() == current.Digest()
		if same != (len(Differences(old, current)) == 0) {
			t.Fatalf("equal digests: %v, for\n%s\nand\n%s", same, outline(old, true), outline(current, true))
		}
		if same {
			equal++
		}
	}
	if equal < trials/10 || equal > trials*9/10 {
		t.Errorf("%d of %d pairs were equal, which tests only one side", equal, trials)
	}
}

func FuzzRead(f *testing.F) {
	for i, name := range contenttest.Names {
		f.Add(uint8(i), contenttest.Random(name, 1, 0))
	}
	f.Fuzz(func(t *testing.T, format uint8, data []byte) {
		name := contenttest.Names[int(format)%len(contenttest.Names)]
		_, _ = readBoth(t, memfs.Files{name: data}, name, true)
	})
}

// FuzzPath checks that a spelled step finds its node, and that both languages follow any path alike.
func FuzzPath(f *testing.F) {
	f.Add("a/b[", `c]*\`, `*B*[c\]*]`)
	f.Add(".", "", `\./`)
	f.Fuzz(func(t *testing.T, name, key, text string) {
		root := &Node{Children: []*Node{{Name: name + "x", Key: key}, {Name: name, Key: key}}}
		if !utf8.ValidString(name) || !utf8.ValidString(key) || !utf8.ValidString(text) {
			return
		}
		if found := new(Finder).At(root, Spell(name, key)); !slices.Equal(found, root.Children[1:]) {
			t.Errorf("%q finds %d nodes", Spell(name, key), len(found))
		}
		path, err := ParsePath(text)
		if err != nil {
			return
		}
		var python [][2]*struct{ Pieces []string }
		gradertest.Call(t, "content_path.parse_path", &python, text)
		same := func(step Step, twin [2]*struct{ Pieces []string }) bool {
			fits := func(ours, theirs string) bool { return lowerASCII(ours) == theirs }
			return slices.EqualFunc(step.Name, twin[0].Pieces, fits) &&
				(step.Key == nil) == (twin[1] == nil) && (step.Key == nil || slices.EqualFunc(step.Key, twin[1].Pieces, fits))
		}
		if !slices.EqualFunc(path, python, same) {
			t.Errorf("Python reads %q otherwise than as %q", text, path)
		}
	})
}

// FuzzCSV checks that both languages split any text alike, and that a well-formed cell comes back whole.
func FuzzCSV(f *testing.F) {
	f.Add("a;\"b\"\"\n\"c;\r\n,\"")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		var python [][]string
		gradertest.Call(t, "content_data.split_csv", &python, text)
		if ours := SplitCSV(text); !slices.EqualFunc(ours, python, slices.Equal) {
			t.Errorf("Go gives %q, Python %q", ours, python)
		}
		var out bytes.Buffer
		rows := [][]string{{"a", "b"}, {strings.ReplaceAll(text, "\r", ""), "z"}}
		if err := csv.NewWriter(&out).WriteAll(rows); err != nil || !slices.EqualFunc(SplitCSV(out.String()), rows, slices.Equal) {
			t.Errorf("%q comes back as %q (%v)", rows, SplitCSV(out.String()), err)
		}
	})
}
