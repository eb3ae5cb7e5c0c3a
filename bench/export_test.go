package bench

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rea/internal/testkit/testenv"
)

const exportRounds = 3

// A largeDocument is plain text that LibreOffice turns into a document, and a task that changes one place in it.
type largeDocument struct {
	name, source, prompt string
	// write gives the text at a scale, with the task's place holding value.
	write       func(scale int, value string) string
	old, wanted string
}

var largeDocuments = []largeDocument{
	{"report.odt", "report.txt", "In the report, move the delivery to Monday.", pages, "Friday", "Monday"},
	{"ledger.ods", "ledger.csv", "In the ledger, set the quantity of the lamp to 7312.", cells, "15", "7312"},
}

// sweepingChanges are tasks on the same documents that change nearly every paragraph, and move every cell.
var sweepingChanges = []largeDocument{
	{"replaced.odt", "replaced.txt", "Replace harbour with port everywhere.", func(scale int, word string) string {
		return strings.ReplaceAll(pages(scale, "Friday"), "harbour", word)
	}, "harbour", "port"},
	{"headed.ods", "headed.csv", "Insert a first row with Name and Quantity.", func(scale int, heading string) string {
		return heading + cells(scale, "15")
	}, "", "Name,Quantity\n"},
}

// pages writes 300 pages of 500 words for each unit of scale.
func pages(scale int, day string) string {
	words := strings.Fields("harbour ferry timetable winter crossing ticket weather cargo island passenger morning service the of and a to in")
	random, paragraphs := rand.New(rand.NewPCG(1, 1)), 3000*scale
	var text strings.Builder
	for i := range paragraphs {
		for range 50 {
			text.WriteString(words[random.IntN(len(words))] + " ")
		}
		if i == paragraphs/2 {
			text.WriteString("The delivery is on " + day + " ")
		}
		fmt.Fprintf(&text, "(%d).\n", i)
	}
	return text.String()
}

// cells writes 100,000 cells for each unit of scale.
func cells(scale int, quantity string) string {
	random, rows := rand.New(rand.NewPCG(1, 1)), 10_000*scale
	var text strings.Builder
	for i := range rows {
		if i == rows/2 {
			text.WriteString("lamp," + quantity)
		} else {
			fmt.Fprintf(&text, "item %d,%d", i, random.IntN(100))
		}
		for range 8 {
			fmt.Fprintf(&text, ",%d.%d", random.IntN(1000), 1+random.IntN(9))
		}
		text.WriteString("\n")
	}
	return text.String()
}

// BenchmarkExport drafts, audits and exports a task on each document, beside LibreOffice's conversion of it to PDF.
func BenchmarkExport(b *testing.B) {
	for _, document := range slices.Concat(largeDocuments, sweepingChanges) {
		b.Run(document.name, func(b *testing.B) {
			d := demonstrate(b, document, 1)
			export, conversion := d.export(exportRounds), d.convert(exportRounds)
			b.ReportMetric(export.seconds, "export-s")
			b.ReportMetric(export.peakMB, "export-MB")
			b.ReportMetric(conversion.seconds, "libreoffice-s")
			b.ReportMetric(export.seconds/conversion.seconds, "export/libreoffice")
			b.ReportMetric(export.cpu/conversion.cpu, "cpu-export/libreoffice")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkExportTenfold compares documents of ten times the size with those.
func BenchmarkExportTenfold(b *testing.B) {
	for _, document := range slices.Concat(largeDocuments, largeTexts) {
		b.Run(document.name, func(b *testing.B) {
			one, ten := demonstrate(b, document, 1).export(exportRounds), demonstrate(b, document, 10).export(1)
			b.ReportMetric(ten.seconds/one.seconds, "time-x")
			b.ReportMetric(ten.cpu/one.cpu, "cpu-x")
			b.ReportMetric(ten.peakMB/one.peakMB, "memory-x")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// A demonstration is a capture in which a large document was saved with one change.
type demonstration struct {
	*testing.B
	largeDocument
	desktop       *bareDesktop
	file, capture string
}

func demonstrate(b *testing.B, document largeDocument, scale int) *demonstration {
	home := b.TempDir()
	d := &demonstration{b, document, startBareDesktop(b), filepath.Join(home, "Documents", document.name), b.TempDir()}
	d.save(scale, d.old)
	cmd := d.desktop.command(b, []string{
		reaBinary(), "capture", "--json", "--executable", testenv.Program(b, "mousepad"), "--state-path", filepath.Dir(d.file), "--output", d.capture,
	})
	cmd.Env = append(cmd.Env, "HOME="+home)
	s := &runningCapture{cmd, time.Now(), testenv.Must(cmd.StdinPipe()), bufio.NewScanner(testenv.Must(cmd.StderrPipe()))}
	testenv.Must(0, cmd.Start())
	s.await("window_open")
	d.save(scale, d.wanted)
	s.stop()
	return d
}

func (d *demonstration) save(scale int, value string) {
	source, saved := filepath.Join(d.TempDir(), d.source), d.TempDir()
	testenv.Must(0, os.WriteFile(source, []byte(d.write(scale, value)), 0o644))
	if d.source == d.name {
		saved = filepath.Dir(source)
	} else {
		d.desktop.run(d.B, "soffice", "--headless", "--convert-to", filepath.Ext(d.name)[1:], "--outdir", saved, source)
	}
	testenv.Must(0, os.MkdirAll(filepath.Dir(d.file), 0o755))
	testenv.Must(0, os.Rename(filepath.Join(saved, d.name), d.file))
}

type runCost struct{ seconds, cpu, peakMB float64 }

func (d *demonstration) export(rounds int) runCost {
	return d.cost(rounds, func() *exec.Cmd {
		return exec.Command(reaBinary(), "export", d.capture, d.TempDir(), "--prompt", d.prompt)
	})
}

func (d *demonstration) convert(rounds int) runCost {
	return d.cost(rounds, func() *exec.Cmd {
		return d.desktop.command(d.B, []string{"soffice", "--headless", "--convert-to", "pdf", "--outdir", d.TempDir(), d.file})
	})
}

// cost gives the median time of some runs, their mean processor time and their peak memory.
func (d *demonstration) cost(rounds int, command func() *exec.Cmd) (cost runCost) {
	cost.seconds = medianSeconds(rounds, func() time.Duration {
		cmd, output := command(), new(strings.Builder)
		cmd.Stdout, cmd.Stderr = output, output
		took := timed(func() {
			testenv.Must(0, cmd.Start())
			peakMB, err := waitWithPeak(cmd)
			if err != nil {
				d.Fatalf("%s: %v\n%s", cmd, err, output)
			}
			cost.peakMB = max(cost.peakMB, peakMB)
		})
		cost.cpu += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() / float64(rounds)
		return took
	})
	return cost
}
