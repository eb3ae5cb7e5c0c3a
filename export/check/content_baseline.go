package check

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zlib"

	"rea/internal/content"
	"rea/internal/jsonfile"
)

// A keptBaseline is what Python's unchanged knows of one file of the seed.
type keptBaseline struct {
	File string `json:"file"`
	// SHA256 is of the file's bytes, then its write-ahead log's. It is empty where the task makes the file.
	SHA256 string `json:"sha256"`
	// New is set where the seed has no file of this name, so that every check on it is a goal.
	New bool `json:"new,omitempty"`
	// Content is the rest of the file as [name, text, children, key, traits],
	// less what is empty at the end. It is left out for an unreadable file.
	Content []any `json:"content,omitempty"`
	// Packed holds large content instead, as JSON under zlib.
	Packed []byte `json:"packed,omitempty"`
}

const (
	// largestPlainBaseline is about the most JSON that a reviewer would read.
	largestPlainBaseline = 16 << 10
	// deepestPlainBaseline keeps well within the nesting that Python's parser accepts.
	deepestPlainBaseline = 24
)

// unchangedBaseline gives nil where the seed has no such file.
func unchangedBaseline(g *grading, c Check) (any, error) {
	if g.keptFiles(c) == nil {
		return nil, nil
	}
	files := []keptBaseline{}
	for _, pair := range g.keptFiles(c) {
		kept := keptBaseline{File: pair.file, SHA256: digestOf(g.stored(g.seed, pair.from)), New: g.seed.lacks(pair.file)}
		if root := g.keptContent(c, pair); root != nil {
			if err := kept.hold(root); err != nil {
				return nil, err
			}
		}
		files = append(files, kept)
	}
	return files, nil
}

func digestOf(stored [][]byte) string {
	if stored == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(slices.Concat(stored...)))
}

func asList(node *content.Node) []any {
	if len(node.Children) == 0 && node.Key == "" && node.Traits == 0 {
		return []any{node.Name, node.Text}
	}
	children := make([][]any, len(node.Children))
	for i, c := range node.Children {
		children[i] = asList(c)
	}
	if node.Key == "" && node.Traits == 0 {
		return []any{node.Name, node.Text, children}
	}
	return []any{node.Name, node.Text, children, node.Key, node.Traits}
}

func depthOf(node *content.Node) int {
	depth := 0
	for _, c := range node.Children {
		depth = max(depth, depthOf(c))
	}
	return 1 + depth
}

func (k *keptBaseline) hold(root *content.Node) error {
	k.Content = asList(root)
	plain, err := jsonfile.Compact(k.Content)
	if err != nil || len(plain) <= largestPlainBaseline && depthOf(root) <= deepestPlainBaseline {
		return err
	}
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	_, err = writer.Write(plain)
	err = errors.Join(err, writer.Close())
	k.Content, k.Packed = nil, packed.Bytes()
	return err
}
