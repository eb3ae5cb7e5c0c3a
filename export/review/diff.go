package review

import (
	"context"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"rea/export/check"
	"rea/export/draft"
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

func (t *taskView) diff(ctx context.Context, state fs.FS) diff {
	b := t.Bundle
	changes, err := draft.Changes(ctx, draft.Input{
		Prompt: t.task.Prompt, Seed: b.Seed, End: state, Idle: t.task.Idle, Plain: t.task.Plain, DconfDefaults: b.Manifest.DconfDefaults,
	})
	if err != nil {
		return diff{Problem: b.mask(err.Error())}
	}
	var d diff
	files := map[string]*fileDiff{}
	for _, c := range changes {
		file := files[c.File]
		if file == nil {
			file = &fileDiff{File: b.mask(c.File)}
			if files[c.File] = file; t.isAbout(c.File) {
				d.Files = append(d.Files, file)
			} else {
				d.Incidental = append(d.Incidental, file)
			}
		}
		if len(file.Changes) == mostChanges {
			file.More++
			continue
		}
		file.Changes = append(file.Changes, b.change(c))
	}
	return d
}

func (b *bundleView) change(c draft.Change) change {
	before, after := b.mask(c.Before), b.mask(c.After)
	switch {
	case c.Place == "":
		return change{Words: []words{{Text: b.mask(c.String())}}}
	case c.Kind == "moved":
		before = after
	}
	return change{b.mask(c.Place), c.Kind, diffWords(before, after)}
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
