package review

import (
	"encoding/base64"
	"html/template"
	"net/http"

	"rea/export/runs"
)

// mediaBudget keeps a page of many tasks small enough for a browser to open.
const mediaBudget = 96 << 20

// A medium is a picture or a video inside the page.
type medium struct {
	URL     template.URL
	Caption string
	// Missing says why there is no URL.
	Missing string
}

// embed returns nil unless data is of a kind that can hold no script.
func (p *page) embed(data []byte, caption string) *medium {
	kind := http.DetectContentType(data)
	switch kind {
	case "image/png", "image/jpeg", "image/gif", "image/webp", "video/mp4":
	default:
		return nil
	}
	if len(data) > p.media {
		return &medium{Caption: caption, Missing: "Left out to keep this page small. Review fewer bundles at once to see it."}
	}
	p.media -= len(data)
	return &medium{Caption: caption, URL: template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data))} //nolint:gosec // only base64 follows a fixed type
}

// embedKept embeds a file that a run's record names, if it names one.
func (p *page) embedKept(folder runs.Folder, name, caption string) *medium {
	if name == "" {
		return nil
	}
	if data, err := folder.ReadFile(name); err == nil {
		if m := p.embed(data, caption); m != nil {
			return m
		}
	}
	return &medium{Missing: name + " is missing or cannot be shown."}
}
