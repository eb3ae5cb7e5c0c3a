package review

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rea/export/bundle"
	"rea/export/check"
	"rea/export/draft"
	changed "rea/export/internal/change"
	"rea/export/internal/sample"
	"rea/export/runs"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
	"rea/redact"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	m.Run()
}

// sound returns the sample with checks that the audit cannot fool.
func sound(t *testing.T) *bundle.Bundle {
	b := sample.Bundle()
	task := b.Tasks[0]
	task.Task = testenv.Must(draft.Write(t.Context(), draft.Input{Name: task.Name, Prompt: task.Prompt, Seed: b.Seed, End: task.End})).Task
	return b
}

// variant returns the first task with another day.
func variant(t *testing.T, b *bundle.Bundle, day string) *bundle.Task {
	task := *b.Tasks[0]
	task.Variant, task.End = &bundle.Variant{Parent: task.Name, Values: map[string]string{"day": day}}, sample.Notice(day)
	in := draft.Input{Name: task.Name + "-" + strings.ToLower(day), Prompt: "Move the delivery to " + day + ".", Seed: b.Seed, End: task.End}
	task.Task = testenv.Must(draft.Write(t.Context(), in)).Task
	return &task
}

func witnessed(t *testing.T, b *bundle.Bundle, days ...string) *bundle.Bundle {
	b = sample.Written(t, b)
	sample.Witness(t, b, sample.Media())
	sample.Measure(t, b, days...)
	return b
}

func reviewed(t *testing.T, bundles ...*bundle.Bundle) (string, Verdict) {
	t.Helper()
	html, verdict, err := compose(t.Context(), bundles, Options{Identity: redact.Identity{Home: "/home/ada"}})
	if err != nil {
		t.Fatal(err)
	}
	return string(html), verdict
}

func TestASoundBundleIsReady(t *testing.T) {
	b := witnessed(t, sound(t), "Monday", "Sunday")
	html, verdict := reviewed(t, b)
	if !verdict.Ready {
		t.Errorf("needs attention: %+v", verdict.Attention)
	}
	for _, part := range []string{
		"Move the delivery to Monday.", `<mark data-goal="1" title="Goal 1 rests on this">Monday</mark>`, "<del>Friday</del><ins>Monday</ins>", "<del>Friday</del><ins>Sunday</ins>", "1 of 2 runs passed",
		"scripted, no model", "not counted", "data:video/mp4", "data:image/png", "key Control", "Office notice", "bo@corp.net", "~/Documents",
	} {
		if !strings.Contains(html, part) {
			t.Errorf("the page lacks %q", part)
		}
	}
	if again, _ := reviewed(t, b); again != html || strings.Contains(html, b.Dir) {
		t.Error("the page changes from run to run, or names the user's folder")
	}
}

func TestWhatNeedsAttention(t *testing.T) {
	for want, spoil := range map[string]func(*bundle.Bundle, runs.Folder){
		"has not been replayed":  func(_ *bundle.Bundle, f runs.Folder) { testenv.Must(0, os.Remove(f.Path("witness.json"))) },
		"witness cannot be read": func(_ *bundle.Bundle, f runs.Folder) { testenv.Must(0, os.Truncate(f.Path("witness.json"), 9)) },
		"runs cannot be read":    func(_ *bundle.Bundle, f runs.Folder) { testenv.Must(0, os.Truncate(f.Path("results.json"), 9)) },
		"witness is stale":       func(b *bundle.Bundle, _ runs.Folder) { b.Tasks[0].Prompt += " Now." },
		"runs are stale":         func(b *bundle.Bundle, _ runs.Folder) { b.Tasks[0].Prompt += " Now." },
		"could do nothing":       func(b *bundle.Bundle, _ runs.Folder) { b.Seed = b.Tasks[0].End },
		"does not pass its own":  func(b *bundle.Bundle, _ runs.Folder) { b.Tasks[0].End = sample.Notice("Sunday") },
		"has no task":            func(b *bundle.Bundle, _ runs.Folder) { b.Tasks = nil },
		"private name may be left": func(b *bundle.Bundle, _ runs.Folder) {
			b.Manifest.Privacy.Unscrubbed = []bundle.Omission{{File: "a.bin"}}
		},
		"1 variant": func(b *bundle.Bundle, _ runs.Folder) { b.Tasks = append(b.Tasks, variant(t, b, "Sunday")) },
		"wrong state": func(b *bundle.Bundle, _ runs.Folder) {
			b.Tasks[0].Checks = []check.Check{sample.Bundle().Tasks[0].Checks[0]}
		},
		"witness failed: no /home/user/x": func(_ *bundle.Bundle, f runs.Folder) {
			testenv.Must(0, f.WriteWitness(&runs.Witness{Verdict: runs.Failed, FailedStage: runs.StageReplay, Reason: "no /home/ada/x"}, runs.Media{}))
		},
	} {
		t.Run(want, func(t *testing.T) {
			b := witnessed(t, sound(t), "Monday")
			spoil(b, runs.Of(b, b.Tasks[0]))
			html, verdict := reviewed(t, b)
			i := slices.IndexFunc(verdict.Attention, func(c Concern) bool { return strings.Contains(c.Message, want) })
			if verdict.Ready || i < 0 || !strings.Contains(html, `id="`+verdict.Attention[i].Anchor+`"`) {
				t.Errorf("verdict %+v", verdict)
			}
		})
	}
}

func TestNoSecretIsShown(t *testing.T) {
	inSeed, inRun := sample.Token(), sample.Token()
	b := witnessed(t, sample.Bundle(), inRun)
	b.Seed = sample.Notice(inSeed).With(memfs.Files{"Documents/" + inSeed: nil})
	html, verdict := reviewed(t, b)
	if strings.Contains(html, inSeed[4:]) || strings.Contains(html, inRun[4:]) || !strings.Contains(html, "github-pat") {
		t.Error("the page shows a secret's value, or not its kind")
	}
	isSecret := func(c Concern) bool { return strings.Contains(c.Message, "1 secret") }
	if !slices.ContainsFunc(verdict.Attention, isSecret) {
		t.Errorf("verdict %+v", verdict)
	}

	found := testenv.Must(redact.NewScanner(redact.Identity{}).Scan("", []byte(inSeed)))
	b.Manifest.Privacy.Secrets = []bundle.Finding{{ID: found[0].ID, Kind: found[0].Kind, Allowed: true}}
	html, verdict = reviewed(t, b)
	if slices.ContainsFunc(verdict.Attention, isSecret) || !slices.ContainsFunc(verdict.Notes, isSecret) || strings.Contains(html, inSeed[4:]) {
		t.Errorf("an allowed secret is shown, or gives %+v", verdict)
	}
}

func TestEditedOrAddedCodeIsPointedOut(t *testing.T) {
	b := sample.Written(t, sample.Bundle())
	testenv.Must(0, os.CopyFS(b.Dir, memfs.Files{"envs/pad/__pycache__/pad_app.pyc": nil}))
	if html, _ := reviewed(t, b); strings.Contains(html, "Edited") {
		t.Error("the page says that a fresh bundle was edited")
	}
	for _, name := range []string{"artifacts/move-delivery-check/verify.py", "envs/pad/json.py", "tasks/more.json"} {
		testenv.Must(0, os.WriteFile(b.Dir+"/"+name, []byte("print()"), 0o644))
		if html, _ := reviewed(t, b); !strings.Contains(html, name) {
			t.Errorf("the page does not name %s", name)
		}
	}
}

func TestNoFileOutsideTheBundleIsShown(t *testing.T) {
	for _, byLink := range []bool{false, true} {
		b := sample.Written(t, sample.Bundle())
		sample.Lure(t, b, byLink)
		if html, _ := reviewed(t, b); strings.Contains(html, "data:video") || !strings.Contains(html, "mp4 is missing or cannot be shown") {
			t.Errorf("by link %t: the page shows the video, or does not say why not", byLink)
		}
	}
}

func TestALargeSeedIsListedInPart(t *testing.T) {
	b, seed := sample.Bundle(), memfs.Files{}
	for i := range mostListed + 2 {
		seed[fmt.Sprint("Documents/", i)] = nil
	}
	b.Seed, b.Tasks, b.Dir = seed, nil, t.TempDir()
	if html, _ := reviewed(t, b); strings.Count(html, `<details class="seed"`) != mostListed || !strings.Contains(html, "And 2 more files") {
		t.Error("the page does not list the first files and count the rest")
	}
}

func TestWordDiffHoldsBothTexts(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab1 :.\né日")), 0, 60, -1)
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		var old, now string
		for _, w := range diffWords(before, after) {
			if !w.Inserted {
				old += w.Text
			}
			if !w.Deleted {
				now += w.Text
			}
		}
		if old != before || now != after {
			t.Fatalf("the diff reads %q and %q", old, now)
		}
	})
}

func TestAChangeAtTheEndOfALongTextIsShown(t *testing.T) {
	long := strings.Repeat("word ", longestSide)
	if got := diffWords(long+"old", long+"new"); len(got) != 3 || got[1].Text != "old" || got[2].Text != "new" {
		t.Errorf("got %+v", got)
	}
}

func TestThePromptIsMarkedWhereGoalsRestOnIt(t *testing.T) {
	for _, c := range []struct {
		prompt string
		goals  []string
		want   string
	}{
		{"Move the meeting to 2:30 PM in Room 4, and save.", []string{"2:30 PM to"}, "Move the meeting [1 to 2:30 PM] in <Room 4>, and save."},
		{`Go to "Costs", and make B2 bold.`, []string{"to go on", "sheet[Costs]/B2/format/bold"}, `[1 Go to] "[2 Costs]", and make [2 B2 bold].`},
		{"Add milk to the list.", []string{"milk", "the end"}, "Add [1 milk] to the list."},
		{"Set it to 12, not 120.", []string{"12"}, "Set it to [1 12], not <120>."},
		{"회의를 월요일로 옮기세요", []string{"월요일"}, "회의를 [1 월요일]로 옮기세요"},
	} {
		var grounds []changed.Vocabulary
		for _, words := range c.goals {
			grounds = append(grounds, changed.NewVocabulary(words))
		}
		var got strings.Builder
		for _, p := range markPrompt(c.prompt, grounds) {
			switch {
			case p.Goal > 0:
				fmt.Fprintf(&got, "[%d %s]", p.Goal, p.Text)
			case p.Value:
				fmt.Fprintf(&got, "<%s>", p.Text)
			default:
				got.WriteString(p.Text)
			}
		}
		if got.String() != c.want {
			t.Errorf("got  %s\nwant %s", &got, c.want)
		}
	}
}

func TestASheetsChangeIsAGrid(t *testing.T) {
	const task, name = "office/calc-profit-column", "Documents/bakery.xlsx"
	b := sample.Bundle()
	b.Seed = testenv.Must(memfs.Load(os.DirFS(testenv.Path("testdata", "office/homes/bakery/start"))))
	b.Tasks[0].End, b.Dir = testenv.Must(memfs.Load(os.DirFS(testenv.Path("testdata", task, "states", "end")))), t.TempDir()
	s := newReviewer(Options{}, false).shelve(b, 1)
	view := &taskView{view: view{of: s, masker: redact.Masker(nil)}, entry: s.entries[0]}
	grids := view.grids(t.Context(), b.Tasks[0].End, name)
	if len(grids) != 1 || strings.Join(grids[0].Columns, "") != "ABCDE" {
		t.Fatalf("the grids are %+v", grids)
	}
	headings, first := grids[0].Rows[0].Cells, grids[0].Rows[1].Cells
	if headings[4].Text != "Profit" || !headings[4].Changed || headings[1].Changed || first[4].Formula == "" || first[3].Changed {
		t.Errorf("the first rows are %+v and %+v", headings, first)
	}
}

func TestAFileHoldsEachPictureOnceAndFewVideos(t *testing.T) {
	g, picture := &inlineGallery{held: map[string]bool{}}, sample.Bundle().Tasks[0].Before
	if first, second := g.hang(picture, "image/png"), g.hang(picture, "image/png"); first.URL == "" || second.URL != "" || first.ID != second.ID {
		t.Errorf("the same picture is %.20s and %.20s", first.URL, second.URL)
	}
	if first, second := g.hang(make([]byte, videoBudget+1), "video/mp4"), g.hang([]byte{1}, "video/mp4"); first.URL == "" || second.Missing == "" {
		t.Errorf("the first video is missing (%s), or the one past the budget is not", first.Missing)
	}
}
