package nested

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"regexp"
	"slices"
	"strings"
)

// A thumbnail shows a document's first page as it was saved. Once the document
// is respelled, the thumbnail would still show the old words, so it is blanked.

// thumbnailReach is how far before its base64 a thumbnail is called one.
const thumbnailReach = 120

var namesThumbnail = regexp.MustCompile(`(?i)thumbnail|preview|xmpGImg`).MatchString

func isPicture(data []byte) bool { return isPNG(data) || isJPEG(data) }

// blankLike returns a white picture: a JPEG for a JPEG, and else a PNG.
func blankLike(data []byte) []byte {
	var out bytes.Buffer
	white := image.NewPaletted(image.Rect(0, 0, 16, 16), color.Palette{color.White})
	// Neither encoder can fail on this picture.
	if isJPEG(data) {
		_ = jpeg.Encode(&out, white, nil)
	} else {
		_ = png.Encode(&out, white)
	}
	return out.Bytes()
}

var thumbnailEntry = regexp.MustCompile(`(?i)^(Thumbnails/.*[^/]|docProps/thumbnail\.\w+|preview\.png)$`)

// blankThumbnails blanks the thumbnails of a zip that is an ODF or OOXML document.
func blankThumbnails(entries []entry) {
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.Name == "mimetype" || strings.EqualFold(e.Name, "[Content_Types].xml") }) {
		return
	}
	for i, e := range entries {
		if thumbnailEntry.MatchString(e.Name) {
			entries[i].content, entries[i].edited = blankLike(e.content), true
		}
	}
}
