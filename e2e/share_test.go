package e2e

import (
	"archive/zip"
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
	"rea/redact"
)

// sharingScript returns the first block of docs/sharing.md, with the capture
// that all tests share in place of a new one.
func sharingScript() string {
	page := string(testenv.Must(os.ReadFile(testenv.Path("docs", "sharing.md"))))
	_, block, _ := strings.Cut(page, "```sh\n")
	block, _, _ = strings.Cut(block, "```")
	return `rea() { if [ "$1" = capture ]; then ln -s "$CAPTURE" cap; else "$REA" "$@"; fi; }` + "\n" + block + "pwd"
}

func TestWriterGoesFromCaptureToDataset(t *testing.T) {
	t.Parallel()
	shell := exec.Command("sh", "-ec", sharingScript())
	shell.Dir = testenv.Path()
	shell.Env = append(os.Environ(), "REA="+binary, "CAPTURE="+captured(t, application("writer")), "TMPDIR="+onDisk(t, memfs.Files{}))
	run := execute(shell)
	if run.code != 0 || !strings.Contains(run.stdout, "Ready.\n") || !strings.Contains(run.stdout, "hf upload OWNER/writer-tasks dataset . --repo-type dataset") {
		t.Fatal(run)
	}
	work := strings.TrimSpace(run.stdout[strings.LastIndex(run.stdout, "\n/"):])
	read := func(name string) string { return string(testenv.Must(os.ReadFile(filepath.Join(work, name)))) }

	for name, parts := range map[string][]string{
		"dataset/README.md": {"1 of 3 runs passed", "scripted, no model", "rea's local computer", "It held", "media/move-delivery_witness.gif"},
		"review.html":       {"<del>Friday 21</del><ins>Monday 24</ins>", "<ins>Sunday 24</ins>", "No content changed.", "data:video/mp4"},
	} {
		for _, part := range parts {
			if !strings.Contains(read(name), part) {
				t.Errorf("%s lacks %q", name, part)
			}
		}
	}
	var results struct {
		Runs []struct{ Outcome, Video string }
	}
	testenv.Must(0, json.Unmarshal([]byte(read("dataset/results.json")), &results))
	outcomes, videos := []string{}, []string{"media/move-delivery_witness.mp4"}
	for _, run := range results.Runs {
		outcomes, videos = append(outcomes, run.Outcome), append(videos, run.Video)
	}
	if !slices.Equal(outcomes, []string{"passed", "failed", "failed"}) {
		t.Errorf("outcomes %q", outcomes)
	}
	for _, video := range videos {
		probe := execute(exec.Command(testenv.Program(t, "ffprobe"), "-v", "error", "-show_entries", "stream=codec_name,r_frame_rate", "-of", "csv", filepath.Join(work, "dataset", video)))
		if probe.stdout != "stream,h264,10/1\n" {
			t.Error(probe)
		}
	}
	rea(t, 0, "audit", filepath.Join(work, "dataset", "bundle"))
}

func TestAKeyInASeedsZipStopsTheExport(t *testing.T) {
	t.Parallel()
	_, private, err := ed25519.GenerateKey(nil)
	testenv.Must(0, err)
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testenv.Must(x509.MarshalPKCS8PrivateKey(private))})
	var backup bytes.Buffer
	archive := zip.NewWriter(&backup)
	testenv.Must(0, archive.AddFS(memfs.Files{"id_ed25519": key}))
	testenv.Must(0, archive.Close())

	app, work := application("abiword"), onDisk(t, memfs.Files{})
	home := onDisk(t, app.Files("start").With(memfs.Files{"Documents/backup.zip": backup.Bytes()}))
	capture, bundle := filepath.Join(work, "cap"), filepath.Join(work, "bundle")
	rea(t, 0, "capture", "--private", "--home", home, "--desktop-entry", app.DesktopEntry, "--argument", "~/Documents/book-sale-memo.abw", "--drive", "true", "--skip-noise", "--output", capture)

	var printed strings.Builder
	for _, format := range []string{"text", "json"} {
		run := rea(t, 1, "export", capture, bundle, "--format", format)
		printed.WriteString(run.stdout + run.stderr)
	}
	id := regexp.MustCompile(`Documents/backup.zip \(id_ed25519 > line 1\): private-key, id (\w+)`).FindStringSubmatch(printed.String())
	if _, err := os.Stat(bundle); err == nil || id == nil || strings.Contains(printed.String(), strings.Split(string(key), "\n")[1][24:]) {
		t.Fatalf("a bundle was left, the key was printed, or its file was not named:\n%s", printed.String())
	}
	rea(t, 0, "export", capture, bundle, "--allow-secret", id[1])
}

func TestWriterOpensARespelledDocument(t *testing.T) {
	t.Parallel()
	// The end state has "Monday 24" in runs that Writer itself cut.
	document := application("writer").Files("states/end")["Documents/notice.odt"]
	respelled, report, err := redact.New(redact.Identity{}, redact.Pair{Old: "Monday 24 November", New: "<R&D> day"}).Bytes("notice.odt", document)
	if err != nil || !report.Repacked {
		t.Fatalf("report %+v, error %v", report, err)
	}
	dir := onDisk(t, memfs.Files{"notice.odt": respelled})
	run := execute(exec.Command(testenv.Program(t, "soffice"), "-env:UserInstallation=file://"+dir+"/profile", "--cat", filepath.Join(dir, "notice.odt")))
	if !strings.Contains(run.stdout, "<R&D> day, 8am") || strings.Contains(run.stdout, "Monday 24") {
		t.Error(run)
	}
}
