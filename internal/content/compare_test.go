package content

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDifferencesAreEmptyJustWhenDigestsAreEqual(t *testing.T) {
	random, equal := rand.New(rand.NewPCG(1, 2)), 0
	var tree func(depth int) *Node
	tree = func(depth int) *Node {
		node := &Node{Name: "ab"[random.IntN(2):][:1], Text: "x"[:random.IntN(2)], Traits: Traits(random.IntN(2))}
		for range random.IntN(2*depth + 1) {
			node.Add(tree(depth - 1))
		}
		return node
	}
	const trials = 5000
	for range trials {
		old := tree(2)
		current := old.Clone()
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
			t.Fatalf("equal digests: %v, for %q and %q", same, old.Value(), current.Value())
		}
		if same {
			equal++
		}
	}
	if equal < trials/10 || equal > trials*9/10 {
		t.Errorf("%d of %d pairs were equal, which tests only one side", equal, trials)
	}
}

func TestValuesAreTheSameAsFarAsAPersonCanTell(t *testing.T) {
	plain := func(c color.Gray) *image.Gray {
		picture := image.NewGray(image.Rect(0, 0, 16, 16))
		draw.Draw(picture, picture.Rect, image.NewUniform(c), image.Point{}, draw.Src)
		return picture
	}
	grey := PictureValue(plain(color.Gray{Y: 100}), 8)
	for _, c := range []struct {
		a, b Node
		same bool
	}{
		{Node{Text: "5", Type: Number}, Node{Text: "5"}, false},
		{Node{Text: "2.54cm", Type: Length}, Node{Text: "2.55cm", Type: Length}, true},
		{Node{Text: "2.54cm", Type: Length}, Node{Text: "2.6cm", Type: Length}, false},
		{Node{Text: "2cm right, 5cm", Type: Length}, Node{Text: "2.01cm right, 4.99cm", Type: Length}, true},
		{Node{Text: "2cm right", Type: Length}, Node{Text: "2cm center", Type: Length}, false},
		{Node{Text: grey, Type: Picture}, Node{Text: PictureValue(plain(color.Gray{Y: 103}), 8), Type: Picture}, true},
		{Node{Text: grey, Type: Picture}, Node{Text: PictureValue(plain(color.Gray{Y: 130}), 8), Type: Picture}, false},
	} {
		if SameValue(&c.a, &c.b) != c.same || Identical(&c.a, &c.b) != c.same {
			t.Errorf("%q and %q: want the same: %v", c.a.Text, c.b.Text, c.same)
		}
	}
}

func TestIdentityOutlivesANameAndALook(t *testing.T) {
	sheet := func(name, look, text string) *Node {
		return &Node{Name: "sheet", Key: name, Children: []*Node{
			{Name: "name", Text: name, Traits: Naming}, {Name: "format", Text: look, Traits: Formatting}, {Name: "A1", Text: text},
		}}
	}
	if sheet("Old", "bold", "7").Identity() != sheet("New", "plain", "7").Identity() {
		t.Error("a renamed sheet is another sheet")
	}
	if sheet("Old", "bold", "7").Identity() == sheet("Old", "bold", "8").Identity() {
		t.Error("sheets with other cells are the same sheet")
	}
}

// FuzzPath checks that a spelled step finds its node.
func FuzzPath(f *testing.F) {
	f.Add("a/b[", `c]*\`)
	f.Add(".", "")
	f.Fuzz(func(t *testing.T, name, key string) {
		root := &Node{Children: []*Node{{Name: name + "x", Key: key}, {Name: name, Key: key}}}
		if found := new(Finder).At(root, Spell(name, key)); !slices.Equal(found, root.Children[1:]) {
			t.Errorf("%q finds %d nodes", Spell(name, key), len(found))
		}
	})
}
