package bench

import (
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"rea/evidence/view"
	"rea/internal/content"
	"rea/internal/content/contenttest"
	"rea/internal/files/memfs"
	"rea/internal/format"
	"rea/internal/parse/limit"
	"rea/internal/testkit/testenv"
)

// costliestFiles are each as large as a limit allows.
var costliestFiles = map[string]func() []byte{
	"elements.xml": func() []byte { return []byte("<r>" + strings.Repeat("<a/>", limit.Parts-9) + "</r>") },
	"texts.xml":    func() []byte { return []byte("<r>" + strings.Repeat("<a>x</a>", limit.Parts-9) + "</r>") },
	"records.json": func() []byte { return []byte("[" + strings.Repeat(`{"a":1},`, limit.Parts/2-9) + "0]") },
	"cells.csv":    func() []byte { return []byte(strings.Repeat("1,2,3,4,5,6,7,8\n", limit.Cells/9-9)) },
	"repeats.ods": func() []byte {
		return contenttest.ODS(`<table:table-row table:number-rows-repeated="2000"><table:table-cell table:number-columns-repeated="1000">` +
			`<text:p>x</text:p></table:table-cell></table:table-row>`)
	},
}

// BenchmarkCostliestFile reads each as content and as a view.
func BenchmarkCostliestFile(b *testing.B) {
	for name, write := range costliestFiles {
		b.Run(name+"/content", func(b *testing.B) {
			reportCost(b, func() { testenv.Must(format.Read(memfs.Files{name: write()}, name, content.Whole)) })
		})
		b.Run(name+"/view", func(b *testing.B) {
			reportCost(b, func() { testenv.Must(view.Read(memfs.Files{name: write()}, name, view.Policy{})) })
		})
	}
}

// reportCost gives the processor time of some work in this process, and the peak of memory during it.
func reportCost(b *testing.B, work func()) {
	const resetPeak = "5"
	debug.FreeOSMemory()
	testenv.Must(0, os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0))
	var before, after syscall.Rusage
	testenv.Must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
	work()
	testenv.Must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	_, peak, _ := strings.Cut(string(testenv.Must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	b.ReportMetric(float64(after.Utime.Nano()+after.Stime.Nano()-before.Utime.Nano()-before.Stime.Nano())/1e9, "cpu-s")
	b.ReportMetric(testenv.Must(strconv.ParseFloat(strings.Fields(peak)[0], 64))/1024, "peak-MB")
	b.ReportMetric(0, "ns/op")
}

// largeTexts are files that are saved as they are written.
var largeTexts = []largeDocument{
	{"items.json", "items.json", "Set the title to Lisbon.", func(scale int, title string) string {
		return "[\n" + numbered(10_000*scale, `{"title": "item %d", "tags": ["a", "b"]},`) + `{"title": "` + title + `"}]`
	}, "last", "Lisbon"},
	{"app.conf", "app.conf", "Set the mode to minimal.", func(scale int, mode string) string {
		if mode == "full" {
			scale = 0 // An application may write all its settings at the first change.
		}
		return "[main]\nsound=on\nmode=" + mode + "\n" + numbered(500*scale, "key%d=on")
	}, "full", "minimal"},
}

// largeTable has 30 MB.
var largeTable = largeDocument{"orders.csv", "orders.csv", "Set the city to Lisbon.", func(scale int, city string) string {
	rows := numbered(345_000*scale, "%d,north river,stone,120.55,2024-03-11")
	return "id,name,city,amount,date\n" + rows + "0,south gate," + city + ",7,2024-03-12\n" + strings.ReplaceAll(rows, "north", "upper")
}, "Porto", "Lisbon"}

func numbered(count int, line string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, line+"\n", i)
	}
	return text.String()
}

// BenchmarkExportTable drafts, audits and exports one edit of a large table.
func BenchmarkExportTable(b *testing.B) {
	export := demonstrate(b, largeTable, 1).export(1)
	b.ReportMetric(export.seconds, "export-s")
	b.ReportMetric(export.cpu, "cpu-s")
	b.ReportMetric(export.peakMB, "export-MB")
	b.ReportMetric(0, "ns/op")
}
