package check

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/parse/limit"
)

// PlainFolder holds a plain save's files by their digests, beside the seed's folder in a computer.
const PlainFolder = "plain"

// PlainName is the name of a plain save's file in [PlainFolder].
func PlainName(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// A request is what verify.py asks of the computer: one file's tree, or else a guard's comparison.
// It holds no place and no wanted text, so it gives no answer away.
type request struct {
	View   contentView  `json:"view"`
	Policy limit.Policy `json:"policy"`

	Tree *source `json:"tree"`

	// Guard is an unchanged check, less its files and exceptions. A nil source has no file.
	Guard  *Check  `json:"guard"`
	Graded *source `json:"graded"`
	Seed   *source `json:"seed"`
	Plain  *source `json:"plain"`
}

// A source says where a file is. With neither Bytes nor Digests it is the seed's.
type source struct {
	File string `json:"file"`
	// Bytes are those of a graded file and its logs, as they were when they had settled.
	Bytes memfs.Files `json:"bytes,omitempty"`
	// Digests name a plain save's file and its logs in [PlainFolder].
	Digests map[string]string `json:"digests,omitempty"`
	// Cuts number the nodes as a [flatTree] does.
	Cuts struct{ Whole, Text, Position []int } `json:"cuts,omitzero"`
}

// A flatTree lists a tree's nodes, each before those within it. It costs Python far less than nested lists would.
type flatTree struct {
	Depths []int    `json:"depths"`
	Names  []string `json:"names"`
	Texts  []string `json:"texts"`
	// Flags holds each node's flags and, above those bits, the index of its type in Types.
	Flags []int    `json:"flags"`
	Types []string `json:"types"`
	// Keys is by a node's number, since few have one.
	Keys map[int]string `json:"keys"`
}

// The flags are all that Python knows of a node's traits.
const (
	flagAside    = 1
	flagComputed = 2
	flagBits     = 2
)

// aside reports whether a child is no part of its parent's value.
func aside(parent, child *content.Node) bool {
	return child.Is(content.Formatting) && !parent.Is(content.Formatting)
}

func (t *flatTree) add(parent, node *content.Node, depth int) {
	if node.Key != "" {
		t.Keys[len(t.Depths)] = node.Key
	}
	for len(t.Types) <= int(node.Type) {
		t.Types = append(t.Types, content.Type(len(t.Types)).String())
	}
	t.Depths, t.Names, t.Texts = append(t.Depths, depth), append(t.Names, node.Name), append(t.Texts, node.Text)
	t.Flags = append(t.Flags, flagAside*count(aside(parent, node))+flagComputed*count(node.Is(content.Computed|content.Derived))+int(node.Type)<<flagBits)
	for _, child := range node.Children {
		t.add(node, child, depth+1)
	}
}

// A Computer answers verify.py, from what an environment's folder holds.
type Computer struct {
	Seed fs.FS
	// Plain is the content of [PlainFolder].
	Plain fs.FS
}

// Answer meets one request of verify.py, and returns what to send back as JSON.
// A file that cannot be read is an answer. Only a malformed request is an error.
func (c Computer) Answer(ctx context.Context, body []byte) (any, error) {
	var r request
	if err := json.Unmarshal(body, &r); err != nil {
		return nil, err
	}
	switch {
	case r.Tree != nil:
		return c.tree(ctx, r)
	case r.Guard != nil:
		return c.comparison(ctx, r)
	}
	return nil, errors.New("the request has neither a tree nor a guard")
}

func (c Computer) tree(ctx context.Context, r request) (any, error) {
	read, err := c.read(ctx, r, r.Tree)
	if read.root == nil {
		return map[string]string{"problem": read.problem}, err
	}
	flat := flatTree{Keys: map[int]string{}}
	flat.add(read.root, read.root, 0)
	return flat, nil
}

func (c Computer) comparison(ctx context.Context, r request) (any, error) {
	var rests [3]contentReading
	for i, from := range []*source{r.Graded, r.Seed, r.Plain} {
		var err error
		if rests[i], err = c.read(ctx, r, from); err != nil {
			return nil, err
		}
		if root := rests[i].root; root != nil {
			rests[i] = rest(*r.Guard, root, from.cutsIn(root))
		}
	}
	result := compareRests(*r.Guard, rests[0], rests[1], rests[2])
	return map[string]any{"passed": result.passed, "found": result.found, "undecided": result.undecided}, nil
}

func (c Computer) read(ctx context.Context, r request, from *source) (contentReading, error) {
	if from == nil {
		return contentReading{absent: true}, nil
	}
	home := c.Seed
	if from.Bytes != nil || from.Digests != nil {
		files := from.Bytes.With(nil)
		for name, digest := range from.Digests {
			var err error
			if files[name], err = fs.ReadFile(c.Plain, path.Base(digest)); err != nil {
				return contentReading{}, errors.New("the computer lacks this task's plain save, so it runs another version of the bundle")
			}
		}
		home = files
	}
	read := readContent(ctx, home, from.File, r.View, r.Policy)
	if read.absent {
		return read, errors.New("the computer's seed lacks " + quote(from.File) + ", so it runs another version of the bundle")
	}
	return read, nil
}

func (s *source) cutsIn(root *content.Node) cuts {
	byNumber := map[int]content.Cut{}
	for cut, numbers := range map[content.Cut][]int{content.CutWhole: s.Cuts.Whole, content.CutText: s.Cuts.Text, content.CutPosition: s.Cuts.Position} {
		for _, number := range numbers {
			byNumber[number] |= cut
		}
	}
	marks, number := cuts{}, 0
	root.Walk(func(node *content.Node) bool {
		if cut := byNumber[number]; cut != 0 {
			marks[node] |= cut
		}
		number++
		return true
	})
	return marks
}
