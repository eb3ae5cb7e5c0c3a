package review

import (
	"context"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"rea/export/check"
	"rea/export/draft"
	"rea/internal/desktop/action"
)

// Bounds on what is shown of one file.
const (
	mostChanges   = 50
	longestSide   = 8 << 10
	contextLength = 120
)

// A diff is how one state's content differs from the seed's.
type diff struct {
	Files []*fileDiff
	// Incidental are the application's own files, which are shown folded.
	Incidental []*fileDiff
	// Problem says why there is no diff.
	Problem string
}

type fileDiff struct {
	File    string
	Changes []change
	More    int
	// Grids show the changes to cells, and Pictures a picture before and after.
	Grids    []grid
	Pictures []*medium
}

// A freedom is a reason why some of the demonstration's changes are not graded.
type freedom struct {
	Why     string
	Count   int
	Changes []string // the first few
}

type change struct {
	Place, Kind string
	Words       []words
}

// words is a stretch of text that was kept, deleted or inserted.
type words struct {
	Text              string
	Deleted, Inserted bool
}

func (t *taskView) changes(ctx context.Context, state fs.FS) ([]draft.Change, error) {
	task := t.task
	return draft.Changes(ctx, draft.Input{
		Prompt: task.Prompt, Seed: t.Seed, End: state, Typed: action.Typed(task.Input), Derived: task.Derived,
		Idle: task.Idle, Plain: task.Plain, DconfDefaults: t.Manifest.DconfDefaults,
		Layout: t.Manifest.Seed.Layout, Answers: task.Answers, Infeasible: task.Infeasible,
	})
}

// showChange lays out the demonstration's changes, and returns those that are the task.
func (t *taskView) showChange(ctx context.Context) []draft.Change {
	changes, err := t.changes(ctx, t.task.End)
	if err != nil {
		t.Diff.Problem = t.mask(err.Error())
		return nil
	}
	// The reasons are the drafter's, and say nothing of hand-written checks.
	if t.Drafted {
		for _, c := range changes {
			t.leaveFree(c)
		}
		changes = slices.DeleteFunc(changes, func(c draft.Change) bool { return c.Note != "" })
	}
	t.Diff = t.diff(ctx, t.task.End, changes)
	return changes
}

func (t *taskView) leaveFree(c draft.Change) {
	if c.Note == "" {
		return
	}
	why := t.mask(c.Note)
	at := slices.IndexFunc(t.Free, func(f freedom) bool { return f.Why == why })
	if at < 0 {
		at, t.Free = len(t.Free), append(t.Free, freedom{Why: why})
	}
	const listed = 12
	free := &t.Free[at]
	if free.Count++; free.Count <= listed {
		c.Before, c.After = t.shown(c.Before), t.shown(c.After)
		free.Changes = append(free.Changes, t.mask(path.Base(c.File)+": "+c.String()))
	}
}

func (t *taskView) runDiff(ctx context.Context, state fs.FS) diff {
	changes, err := t.changes(ctx, state)
	if err != nil {
		return diff{Problem: t.mask(err.Error())}
	}
	return t.diff(ctx, state, changes)
}

// cellAddress finds a cell in the place of a change.
var cellAddress = regexp.MustCompile(`(^|[/!])[A-Z]{1,3}\d+($|[/: ])`)

func (t *taskView) diff(ctx context.Context, state fs.FS, changes []draft.Change) (d diff) {
	files := map[string]*fileDiff{}
	for _, c := range changes {
		file := files[c.File]
		if file == nil {
			file = &fileDiff{File: t.mask(c.File)}
			if files[c.File] = file; t.isAbout(c.File) {
				file.Grids, file.Pictures = t.grids(ctx, state, c.File), t.pictures(state, c.File)
				d.Files = append(d.Files, file)
			} else {
				d.Incidental = append(d.Incidental, file)
			}
		}
		switch {
		case file.Grids != nil && cellAddress.MatchString(c.Place):
		case len(file.Changes) == mostChanges:
			file.More++
		default:
			file.Changes = append(file.Changes, t.change(c))
		}
	}
	return d
}

// pictures shows a file that is a picture, as it was and as it is.
func (t *taskView) pictures(state fs.FS, name string) (pair []*medium) {
	for i, home := range []fs.FS{t.Seed, state} {
		data, _ := fs.ReadFile(home, name) // It may be in only one of them.
		if strings.HasPrefix(http.DetectContentType(data), "image/") {
			if m := t.picture(data, []string{"The picture before", "The picture after"}[i]); m != nil {
				pair = append(pair, m)
			}
		}
	}
	return pair
}

// sampledPixels is how the content tree spells a picture.
var sampledPixels = regexp.MustCompile(`pixels:(\d+)x(\d+):[A-Za-z0-9+/=]*`)

// shown is a text from a file, as the page may show it.
func (t *taskView) shown(text string) string {
	return t.mask(sampledPixels.ReplaceAllString(text, "a $1×$2 picture"))
}

func (t *taskView) change(c draft.Change) change {
	before, after := t.shown(c.Before), t.shown(c.After)
	switch {
	case c.Place == "":
		return change{Words: []words{{Text: t.mask(c.String())}}}
	case c.Kind == "moved":
		before = after
	}
	return change{t.mask(c.Place), c.Kind, diffWords(before, after)}
}

// isAbout reports whether a check names the file, or its user would see it in a folder.
func (t *taskView) isAbout(name string) bool {
	hidden := strings.Contains("/"+name, "/.") || strings.HasSuffix(name, "~")
	return !hidden || slices.ContainsFunc(t.task.Checks, func(c check.Check) bool { return c.File == name })
}

// word keeps a time, a number or an address in one piece.
var word = regexp.MustCompile(`(?s)[\pL\pN]+(?:[.:@'-][\pL\pN]+)*|.`)

// diffWords marks what turns before into after, a whole word at a time.
func diffWords(before, after string) []words {
	if same := commonLength(before, after); same > longestSide/2 {
		before, after = "…"+before[same-contextLength:], "…"+after[same-contextLength:]
	}
	codes := map[string]rune{}
	split := func(text string) (parts []string, coded []rune) {
		parts = word.FindAllString(clip(text, longestSide), -1)
		for _, part := range parts {
			if _, known := codes[part]; !known {
				codes[part] = rune(len(codes))
			}
			coded = append(coded, codes[part])
		}
		return parts, coded
	}
	old, oldCodes := split(before)
	now, nowCodes := split(after)

	var out []words
	add := func(w words) {
		if w.Text != "" {
			out = append(out, w)
		}
	}
	done := 0
	for _, d := range joinClose(lcs.DiffRunes(oldCodes, nowCodes)) {
		add(words{Text: shorten(strings.Join(old[done:d.Start], ""))})
		add(words{Text: strings.Join(old[d.Start:d.End], ""), Deleted: true})
		add(words{Text: strings.Join(now[d.ReplStart:d.ReplEnd], ""), Inserted: true})
		done = d.End
	}
	add(words{Text: shorten(strings.Join(old[done:], ""))})
	return out
}

func commonLength(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// joinClose makes one edit of those that only a space keeps apart, which reads
// better than a row of single words.
func joinClose(edits []lcs.Diff) []lcs.Diff {
	var joined []lcs.Diff
	for _, d := range edits {
		if n := len(joined); n > 0 && d.Start-joined[n-1].End <= 1 {
			joined[n-1].End, joined[n-1].ReplEnd = d.End, d.ReplEnd
			continue
		}
		joined = append(joined, d)
	}
	return joined
}

// shorten leaves out the middle of a long text that did not change.
func shorten(kept string) string {
	if len(kept) < 3*contextLength {
		return kept
	}
	return strings.ToValidUTF8(kept[:contextLength]+" … "+kept[len(kept)-contextLength:], "")
}
