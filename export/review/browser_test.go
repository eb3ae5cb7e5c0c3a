package review

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rea/export/bundle"
	"rea/export/internal/sample"
	"rea/export/runs"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func realVideo(t *testing.T) []byte {
	file := filepath.Join(t.TempDir(), "video.mp4")
	testenv.Must(exec.Command(testenv.Program(t, "ffmpeg"), "-f", "lavfi", "-i", "testsrc=duration=2:rate=10", "-pix_fmt", "yuv420p", file).Output())
	return testenv.Must(os.ReadFile(file))
}

// hostile returns a bundle with markup, or a very long word, wherever it has text.
func hostile(t *testing.T) *bundle.Bundle {
	b := sample.Bundle()
	b.Tasks[0].Prompt, b.Manifest.Application.Title = sample.Hostile+strings.Repeat("long", 99), sample.Hostile
	extra := memfs.Files{"Documents/<svg onload=ran=1>.svg": []byte(`<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran = true"/>`)}
	b.Seed, b.Tasks[0].End = sample.Notice("Friday").With(extra), sample.Notice("Monday").With(extra)
	b = sample.Written(t, b)
	sample.Witness(t, b, runs.Media{Video: realVideo(t)})
	sample.Measure(t, b, sample.Hostile)
	return b
}

func TestInChromium(t *testing.T) {
	one, _ := reviewed(t, hostile(t))
	several, _ := reviewed(t, hostile(t), sample.Written(t, sound(t)))
	b := startBrowser(t)
	const (
		unfold     = `[...document.querySelectorAll("details")].every((d) => d.open = true)`
		linksLand  = `[...document.links].every((a) => document.getElementById(a.hash.slice(1)) !== null)`
		fits       = `document.documentElement.scrollWidth <= innerWidth`
		brightness = `Number(getComputedStyle(document.body).backgroundColor.match(/\d+/))`
	)

	// A document's markup is shown as text.
	b.open(one, 1280, "light")
	b.expect(unfold)
	b.expect(`document.querySelector(".seed pre[dir]") !== null && document.body.innerText.includes("<script>window.ran = true</script>")`)
	b.expect(`window.ran === undefined && document.scripts.length === 1 && !document.querySelector("svg, [onerror]")`)
	b.expect(`document.querySelector("main").innerText.startsWith(document.querySelector("h1").innerText)`)
	b.expect(`[...document.querySelectorAll(".screens img")].map((i) => i.naturalWidth).join() === "1280,1280"`)
	b.expect(linksLand + " && " + fits)

	// All of it works by keyboard.
	b.expect(brightness + " > 200")
	b.tabTo("#theme")
	b.press("Enter")
	b.expect(brightness + " < 50")
	b.tabTo("button.zoom")
	b.press("Enter")
	b.expect(`document.querySelector("dialog[open] img").naturalWidth === 1280`)
	b.press("Escape")
	b.tabTo(`[data-ms="1000"]`)
	b.press("Enter")
	b.expect(`document.querySelector("video").currentTime === 1 && document.querySelector("video").videoWidth > 0 && document.activeElement.ariaCurrent === "step"`)
	b.expect(`scrollTo(0, 0), true`)
	b.press("j")
	b.press("j")
	b.press("k")
	b.expect(`document.activeElement.matches("article")`)

	// Several bundles, in the dark, on a phone.
	b.open(several, 360, "dark")
	b.expect(unfold)
	b.expect(`document.querySelectorAll("#index tbody tr").length === 2 && ` + brightness + " < 50")
	b.expect(linksLand + " && " + fits)
	if len(b.complaints) > 0 {
		t.Errorf("the browser reported %q", b.complaints)
	}
}
