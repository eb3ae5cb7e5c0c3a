package review

import (
	"net/http"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/escape"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// Bounds on what is shown of the seed.
const (
	mostListed     = 5000
	mostUnfolded   = 10
	mostPreviews   = 300
	longestPreview = 4 << 10
	largestPicture = 1 << 20
)

type seedFile struct {
	Name string
	Size int
	// Open is set for the documents that the application opens at launch.
	Open    bool
	Picture *medium
	Text    string
	// Note says why there is neither a picture nor text.
	Note string
}

func (b *bundleView) previewSeed() error {
	seed, err := memfs.Load(b.Seed)
	if err != nil {
		return err
	}
	names := seed.Names()
	b.SeedFiles = len(names)
	// A user's documents matter more than an application's settings.
	hidden := func(name string) int { return strings.Count(name[:1], ".") }
	slices.SortStableFunc(names, func(x, y string) int { return hidden(x) - hidden(y) })
	b.Unlisted = max(len(names)-mostListed, 0)
	for i, name := range names[:len(names)-b.Unlisted] {
		file := seedFile{Name: b.mask(name), Size: len(seed[name]), Open: slices.Contains(b.Manifest.Launch.Documents, name)}
		switch {
		case file.Size == 0:
			file.Note = "Empty."
		case i >= mostPreviews:
			file.Note = "Only the first " + escape.Count(mostPreviews, "file") + " have a preview."
		default:
			b.preview(&file, seed, name)
		}
		if hidden(name) > 0 && len(names) > mostUnfolded {
			b.FoldedFiles = append(b.FoldedFiles, file)
		} else {
			b.Files = append(b.Files, file)
		}
	}
	return nil
}

func (b *bundleView) preview(file *seedFile, seed memfs.Files, name string) {
	if data := seed[name]; len(data) <= largestPicture && strings.HasPrefix(http.DetectContentType(data), "image/") {
		file.Picture = b.picture(data, file.Name)
	}
	file.Note = "No text to show."
	read, err := format.Read(seed, name, content.Options{Policy: b.Manifest.ViewPolicy})
	if err != nil {
		file.Note = "Cannot be read: " + b.mask(err.Error())
		return
	}
	// What a person wrote is mostly in elements' text, and drowns among attributes.
	for _, withAttributes := range []bool{!read.Is(content.StoredInOrder), true} {
		o := outline{mask: b.mask, withAttributes: withAttributes}
		o.write(read.Root, "")
		if file.Text = clip(strings.TrimSpace(o.String()), longestPreview); file.Text != "" {
			return
		}
	}
}

// An outline is a file's texts as lines, each indented under what holds it.
type outline struct {
	strings.Builder
	mask           func(string) string
	withAttributes bool
}

func (o *outline) hides(node *content.Node) bool {
	return node.Is(content.Opaque) || !o.withAttributes && strings.HasPrefix(node.Name, "@")
}

func (o *outline) hasText(node *content.Node) bool { return node.Text != "" && !o.hides(node) }

func (o *outline) write(node *content.Node, indent string) {
	if o.Len() > longestPreview || o.hides(node) {
		return
	}
	line := ""
	switch {
	case slices.Contains([]string{"line", "paragraph", "p"}, node.Name) && node.Text != "":
		line = node.Text
	case node.Text != "":
		line = node.Name + ": " + node.Text
	case node.Key != "" && o.withAttributes, slices.ContainsFunc(node.Children, o.hasText):
		line = strings.TrimSpace(node.Name + " " + node.Key)
	}
	if line != "" {
		o.WriteString(indent + o.mask(line) + "\n")
		indent += "  "
	}
	for _, child := range node.Children {
		o.write(child, indent)
	}
}
