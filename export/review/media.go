package review

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/jpeg"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/image/draw"

	"rea/export/runs"
	"rea/internal/parse/pixels"
)

// A medium is a picture or a video on the page.
type medium struct {
	URL     template.URL
	Caption string
	// ID names its bytes in a file, which holds them once. One with an ID and no URL borrows the first one's.
	ID string
	// Missing says why it cannot be shown.
	Missing string
}

// A gallery gives a page's pictures and videos their addresses.
type gallery interface {
	hang(data []byte, kind string) medium
}

// safeKinds can hold no script.
var safeKinds = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "video/mp4"}

// picture returns nil unless data is a picture or a video of a safe kind.
func (v *view) picture(data []byte, caption string) *medium {
	kind := http.DetectContentType(data)
	if !slices.Contains(safeKinds, kind) {
		return nil
	}
	m := v.hang(data, kind)
	m.Caption = caption
	return &m
}

// kept shows a file that a run's record names, if it names one.
func (v *view) kept(folder runs.Folder, name, caption string) *medium {
	if name == "" {
		return nil
	}
	if data, err := folder.ReadFile(name); err == nil {
		if m := v.picture(data, caption); m != nil {
			return m
		}
	}
	return &medium{Missing: name + " is missing or cannot be shown."}
}

// What a single file takes, so that it stays small enough to send.
const (
	videoBudget     = 3 << 20
	fullSizeBudget  = 2 << 20
	thumbnailBudget = 48 << 20
	// firstVideo is how large the first video may be, so that the page of one task has its witness.
	firstVideo = 48 << 20
)

// An inlineGallery puts media inside the page. Once that has grown, pictures are made smaller and videos are left out.
type inlineGallery struct {
	held             map[string]bool
	videos, pictures int
}

func (g *inlineGallery) hang(data []byte, kind string) medium {
	id := fmt.Sprintf("m%.8x", sha256.Sum256(data))
	if g.held[id] {
		return medium{ID: id}
	}
	spent, fits := &g.videos, g.videos < videoBudget && len(data) < firstVideo
	if strings.HasPrefix(kind, "image/") {
		if g.pictures+len(data) > fullSizeBudget {
			data, kind = thumbnail(data, kind)
		}
		spent, fits = &g.pictures, g.pictures+len(data) < thumbnailBudget
	}
	if !fits {
		return medium{Missing: "Left out to keep this file small. rea review --serve shows it."}
	}
	*spent, g.held[id] = *spent+len(data), true
	return medium{ID: id, URL: template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data))} //nolint:gosec // only base64 follows a fixed type
}

// thumbnail returns the picture at a width that the page shows unzoomed, if that is smaller.
func thumbnail(data []byte, kind string) ([]byte, string) {
	const width, quality = 560, 60
	whole, err := pixels.Decode(data)
	if err != nil || whole.Bounds().Dx() <= width {
		return data, kind
	}
	small := image.NewRGBA(image.Rect(0, 0, width, max(1, width*whole.Bounds().Dy()/whole.Bounds().Dx())))
	draw.Draw(small, small.Rect, image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(small, small.Rect, whole, whole.Bounds(), draw.Over, nil)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, small, &jpeg.Options{Quality: quality}); err != nil || file.Len() >= len(data) {
		return data, kind
	}
	return file.Bytes(), "image/jpeg"
}

// A linkedGallery keeps one view's media for a server to hand out.
type linkedGallery struct {
	view  string
	files map[string][]byte
}

func (g *linkedGallery) hang(data []byte, _ string) medium {
	name := fmt.Sprintf("%.8x", sha256.Sum256(data))
	g.files[name] = data
	return medium{URL: template.URL("media/" + g.view + "/" + name)} //nolint:gosec // a view's id is made of letters, digits and hyphens
}
