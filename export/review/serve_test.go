package review

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rea/export/bundle"
	"rea/export/internal/sample"
	"rea/export/runs"
	"rea/export/suite"
	"rea/internal/testkit/testenv"
)

func reopened(bundles ...*bundle.Bundle) (fresh []*bundle.Bundle) {
	for _, b := range bundles {
		fresh = append(fresh, testenv.Must(bundle.Open(b.Dir)))
	}
	return fresh
}

// served starts a review of the bundles as they are on disk, and returns its address.
func served(t testing.TB, bundles ...*bundle.Bundle) string {
	review := NewServer(t.Context(), reopened(bundles...), Options{})
	server := httptest.NewServer(review)
	t.Cleanup(server.Close)
	return review.Address(server.Listener)
}

func standings(bundles ...*bundle.Bundle) string {
	var verdicts []string
	for _, b := range reopened(bundles...) {
		for _, task := range b.Tasks {
			verdicts = append(verdicts, testenv.Must(runs.Of(b, task).Standing()).Verdict)
		}
	}
	return strings.Join(verdicts, " ")
}

// fetch gets an address, or posts a form to it. header holds names and values in turn.
func fetch(address string, form url.Values, header ...string) (int, string) {
	request := testenv.Must(http.NewRequest(http.MethodGet, address, strings.NewReader(form.Encode())))
	if form != nil {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	request.Host = request.Header.Get("Host")
	reply := testenv.Must(http.DefaultClient.Do(request))
	defer reply.Body.Close()
	return reply.StatusCode, string(testenv.Must(io.ReadAll(reply.Body)))
}

const sampleID = "b1-move-delivery"

// approvalForm shows the sample's task, and returns the form that approves it as shown.
func approvalForm(address string) url.Values {
	_, html := fetch(address+"view/"+sampleID, nil)
	return url.Values{"verdict": {runs.Approved}, "seen": {regexp.MustCompile(`data-seen="(\w+)"`).FindStringSubmatch(html)[1]}}
}

func TestOnlyThePageItselfCanRecordAVerdict(t *testing.T) {
	b := sample.Written(t, sample.Bundle())
	address := served(t, b)
	form, target, root := approvalForm(address), address+"verdict/"+sampleID, address[:strings.LastIndex(address[:len(address)-1], "/")]
	for _, attempt := range [][]string{
		{root + "/verdict/" + sampleID},
		{root + "/GUESS/verdict/" + sampleID},
		{target, "Origin", "http://127.0.0.1:1"},
		{target, "Sec-Fetch-Site", "same-site"},
		{target, "Host", "rebound.test"},
	} {
		if status, _ := fetch(attempt[0], form, attempt[1:]...); status < 400 || standings(b) != runs.Unreviewed {
			t.Fatalf("%q gave %d", attempt, status)
		}
	}
	if status, text := fetch(root+"/", nil); status != http.StatusNotFound || strings.Contains(text, "delivery") {
		t.Errorf("the bare address gave %d: %s", status, text)
	}
	if status, text := fetch(target, form); status != http.StatusOK || standings(b) != runs.Approved {
		t.Errorf("the page's own form gave %d: %s", status, text)
	}
}

func TestTheServedPageFollowsAnEdit(t *testing.T) {
	b := witnessed(t, sound(t))
	address := served(t, b)
	if _, html := fetch(address+"rows", nil); strings.Contains(html, "Ready") {
		t.Error("a task is called ready before it was tried")
	}
	form := approvalForm(address)
	fetch(address+"verdict/"+sampleID, form)

	editor := testenv.Must(suite.Open(b.Dir, suite.Options{}))
	edited := b.Tasks[0].Task
	edited.Prompt += " Today."
	testenv.Must(editor.Update(t.Context(), edited))
	testenv.Must(0, editor.Save(t.Context()))
	testenv.Must(0, editor.Close())

	if _, html := fetch(address, nil); !strings.Contains(html, `data-verdict="stale"`) || !strings.Contains(html, "Today.") {
		t.Error("the index does not show the new prompt, with its verdict stale")
	}
	if status, _ := fetch(address+"verdict/"+sampleID, form); status != http.StatusConflict || standings(b) != runs.Stale {
		t.Errorf("a verdict on the task as it was gave %d", status)
	}
	testenv.Must(0, os.WriteFile(runs.Of(b, b.Tasks[0]).Path("approval.json"), []byte("{"), 0o644))
	if status, text := fetch(address+"verdict/"+sampleID, approvalForm(address)); standings(b) != runs.Approved {
		t.Errorf("over a damaged verdict, a new one gave %d: %s", status, text)
	}
}

func TestTheServedPageIsNoLargerForMoreTasks(t *testing.T) {
	size := func(tasks int) int {
		b := sample.Bundle()
		b.Dir = t.TempDir()
		for i := range tasks {
			task := *b.Tasks[0]
			task.Name = fmt.Sprint("task-", i)
			b.Tasks = append(b.Tasks, &task)
		}
		return len(testenv.Must(newDesk(t.Context(), []*bundle.Bundle{b}, Options{}).firstScreen()))
	}
	if few, many := size(firstRows), size(1000); many > few+100 {
		t.Errorf("the page has %d bytes, and with 1,000 tasks %d", few, many)
	}
}

// BenchmarkOpen times the served page in Chromium, from asking for it until it is painted, and until it has every row.
func BenchmarkOpen(b *testing.B) {
	for _, count := range []int{10, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			tasks := sample.Bundle()
			for i := range count - 1 {
				task := *tasks.Tasks[0]
				task.Name = fmt.Sprint("task-", i)
				tasks.Tasks = append(tasks.Tasks, &task)
			}
			address, browser := served(b, sample.Written(b, tasks)), startBrowser(b)
			var shown, whole []float64
			for b.Loop() {
				browser.visit("about:blank", 1366, "light")
				browser.visit(address, 1366, "light")
				browser.expect(`performance.getEntriesByType("resource").length > 0 && performance.getEntriesByType("paint").length > 0`)
				at := func(expression string) float64 {
					return browser.call("Runtime.evaluate", object{"expression": expression})["result"].(object)["value"].(float64)
				}
				shown = append(shown, at(`performance.getEntriesByType("paint")[0].startTime`))
				whole = append(whole, at(`performance.getEntriesByType("resource")[0].responseEnd`))
			}
			b.ReportMetric(slices.Sorted(slices.Values(shown))[b.N/2], "ms-to-paint")
			b.ReportMetric(slices.Sorted(slices.Values(whole))[b.N/2], "ms-to-all-rows")
		})
	}
}
