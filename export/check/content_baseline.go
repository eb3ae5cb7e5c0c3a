package check

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zlib"

	"rea/internal/content"
	"rea/internal/parse/jsonfile"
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
	// Packed holds the content instead, as JSON under zlib.
	Packed []byte `json:"packed,omitempty"`
}

const (
	// mostPlainBaseline is about the most JSON that a reviewer would read.
	mostPlainBaseline = 16 << 10
	// deepestPlainBaseline keeps well within the nesting that Python's parser accepts.
	deepestPlainBaseline = 24
)

// unchangedBaseline gives nil where the seed has no such file.
func unchangedBaseline(g *grading, c Check) (any, error) {
	if g.keptFiles(c) == nil {
		return nil, nil
	}
	files, p := []keptBaseline{}, packer{writer: zlib.NewWriter(nil)}
	for _, pair := range g.keptFiles(c) {
		kept := keptBaseline{File: pair.file, SHA256: digestOf(g.stored(g.seed, pair.from)), New: g.seed.lacks(pair.file)}
		if root := g.keptContent(c, pair); root != nil {
			if err := p.hold(&kept, root); err != nil {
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

// A packer writes a check's files plainly until a reviewer has had enough, and packs the rest.
// Python then decodes only the files that have changed.
type packer struct {
	plainBytes int
	writer     *zlib.Writer
}

func (p *packer) hold(kept *keptBaseline, root *content.Node) error {
	list := asList(root)
	plain, err := jsonfile.Compact(list)
	if err != nil {
		return err
	}
	if root.Empty() || p.plainBytes+len(plain) <= mostPlainBaseline && depthOf(root) <= deepestPlainBaseline {
		p.plainBytes, kept.Content = p.plainBytes+len(plain), list
		return nil
	}
	var packed bytes.Buffer
	p.writer.Reset(&packed)
	_, err = p.writer.Write(plain)
	err = errors.Join(err, p.writer.Close())
	kept.Packed = packed.Bytes()
	return err
}
