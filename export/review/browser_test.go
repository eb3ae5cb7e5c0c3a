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

const (
	unfold     = `[...document.querySelectorAll("details")].every((d) => d.open = true)`
	linksLand  = `[...document.links].every((a) => document.getElementById(a.hash.slice(1)) !== null)`
	fits       = `document.documentElement.scrollWidth <= innerWidth`
	oneScreen  = `document.querySelector(".task:not([hidden]) .columns").getBoundingClientRect().bottom < document.querySelector(".task:not([hidden]) .judge").getBoundingClientRect().top`
	brightness = `Number(getComputedStyle(document.body).backgroundColor.match(/\d+/))`
	nothingRan = `window.ran === undefined && document.scripts.length === 1 && !document.querySelector("svg, [onerror]")`
	listedIDs  = `[...document.querySelectorAll("#rows > tr")].map((row) => row.dataset.id).join()`
)

func showing(id string) string {
	return `document.activeElement.id === "` + id + `" && !document.activeElement.hidden`
}

func TestTheFileInChromium(t *testing.T) {
	t.Parallel()
	one, _ := reviewed(t, hostile(t))
	several, _ := reviewed(t, witnessed(t, sound(t)), hostile(t))
	b := startBrowser(t)

	// The page of one task opens on it, and shows a document's markup as text.
	b.open(one, 1280, "light")
	b.expect(showing("b1-move-delivery") + " && " + unfold)
	b.expect(`document.querySelector(".prompt").innerText.includes("<script>window.ran = true</script>") && ` + nothingRan)
	b.expect(`document.querySelector("main").innerText.startsWith(document.querySelector("h1").innerText)`)
	b.expect(`[...document.querySelectorAll(".screens img")].map((i) => i.naturalWidth).join() === "1280,1280"`)
	b.expect(linksLand + " && " + fits)

	// All of it works by keyboard.
	b.tabTo("button.zoom")
	b.press("Enter")
	b.expect(`document.querySelector("dialog[open] img").naturalWidth === 1280`)
	b.press("Escape")
	b.expect(`document.querySelector("video").videoWidth > 0`)
	b.tabTo(`[data-ms="1000"]`)
	b.press("Enter")
	b.expect(`document.querySelector("video").currentTime === 1 && document.activeElement.ariaCurrent === "step"`)
	b.expect(brightness + " > 200")
	b.click("#theme")
	b.expect(brightness + " < 50")
	b.click(`nav [href="#b1"]`)
	b.expect(showing("b1") + ` && document.body.innerText.includes("<script>") && ` + nothingRan)

	// Several bundles, the riskier first, in the dark, on a phone.
	b.open(several, 360, "dark")
	b.expect(listedIDs + ` === "b2-move-delivery,b1-move-delivery" && ` + brightness + " < 50 && " + linksLand + " && " + fits)
	for _, id := range []string{"b2-move-delivery", "b1-move-delivery", "index"} {
		b.press("j")
		b.expect(showing(id) + " && " + unfold + " && " + fits)
	}
	if len(b.complaints) > 0 {
		t.Errorf("the browser reported %q", b.complaints)
	}
}

func TestJudgingInChromium(t *testing.T) {
	t.Parallel()
	family := sound(t)
	family.Tasks[0].Drafted = true
	family.Tasks = append(family.Tasks, variant(t, family, "Tuesday"))
	bundles := []*bundle.Bundle{witnessed(t, family, "Monday."), hostile(t), witnessed(t, sound(t))}
	stands := func(want string) {
		t.Helper()
		if got := standings(bundles...); got != want {
			t.Fatalf("the tasks stand as %q, want %q", got, want)
		}
	}
	b := startBrowser(t)
	b.visit(served(t, bundles...), 1366, "light")

	// The search also finds a variant's value.
	b.press("/")
	b.write("tuesday")
	b.expect(listedIDs + ` === "b1-move-delivery"`)
	b.press("Enter")
	b.expect(showing("b1-move-delivery") + " && " + oneScreen + ` && document.querySelector(".task .variants").innerText.includes("Tuesday")`)

	// A run that the reviewer calls right passes from then on.
	b.click(`[href$=".runs"]`)
	b.expect(`document.querySelector("[id$=runs]").open && document.querySelector(".run .badge").innerText === "failed"`)
	b.click(`[data-right="true"]`)
	b.expect(`document.querySelector("#message").innerText.includes("kept as a right") && document.querySelector(".run .badge").innerText === "passed"`)
	b.click(`[data-key="a"]`)
	b.expect(showing("index") + ` && document.querySelector("#tally").innerText === "2 of 4 approved"`)
	stands("approved approved none none")

	// After a restart, on a phone, the rest by keys.
	b.visit(served(t, bundles...), 360, "dark")
	b.expect(`document.querySelector("#tally").innerText === "2 of 4 approved" && ` + showing("index") + " && " + fits)
	b.expect(`document.querySelector("[name=bundle]").value = "b2"; true`)
	b.press("j")
	b.expect(showing("b2-move-delivery") + " && " + unfold + " && " + fits + " && " + nothingRan)
	b.expect(`document.querySelector("video").videoWidth > 0 && document.querySelector(".screens img").naturalWidth === 1280`)
	b.expect(`document.querySelector("[name=bundle]").value = ""; true`)
	b.press("f")
	b.write("a <b>bad</b> prompt")
	b.press("Enter")
	b.expect(showing("b3-move-delivery"))
	b.press("a")
	b.expect(showing("index") + ` && document.querySelector("[data-verdict=flagged]").innerText.includes("a <b>bad</b> prompt")`)
	stands("approved approved flagged approved")
	if len(b.complaints) > 0 {
		t.Errorf("the browser reported %q", b.complaints)
	}
}
