package review

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/escape"
	"rea/internal/files/memfs"
	"rea/redact"
)

type finding struct {
	redact.Finding
	Status badge
}

// scan searches what the page will show, lists what it finds in the bundle, and
// prepares mask.
func (b *bundleView) scan() error {
	seed, err := memfs.Load(b.Seed)
	if err != nil {
		return err
	}
	found, err := b.page.scanner.Tree(seed)
	if err != nil {
		return err
	}
	inLaunch, err := b.page.scanner.Scan("rea.json", []byte(strings.Join(b.Manifest.Launch.Argv, " ")))
	if err != nil {
		return err
	}
	found = append(found, inLaunch...)
	var inRuns []redact.Finding
	for _, task := range b.Bundle.Tasks {
		more, err := b.scanTask(task, seed)
		if err != nil {
			return err
		}
		found, inRuns = append(found, more...), append(inRuns, b.scanRuns(task, seed)...)
	}
	b.masker = redact.Masker(slices.Concat(found, inRuns))
	b.list(found)
	return nil
}

func (b *bundleView) scanTask(task *bundle.Task, seed memfs.Files) ([]redact.Finding, error) {
	folder := path.Join("witness", task.Name)
	source, err := task.Format()
	if err != nil {
		return nil, err
	}
	found, err := b.page.scanner.Scan(path.Join(folder, "task.json"), source)
	if err != nil {
		return nil, err
	}
	found = append(found, b.page.scanner.Input(path.Join(folder, "input.txt"), task.Input)...)
	states := task.States()
	for _, name := range slices.Sorted(maps.Keys(states)) {
		more, err := b.scanChanged(states[name], seed)
		if err != nil {
			return nil, err
		}
		for _, f := range more {
			f.File = path.Join(folder, name, f.File)
			found = append(found, f)
		}
	}
	return found, nil
}

func (b *bundleView) scanChanged(state fs.FS, seed memfs.Files) ([]redact.Finding, error) {
	files, err := memfs.Load(state)
	if err != nil {
		return nil, err
	}
	changed, _ := files.Since(seed)
	return b.page.scanner.Tree(changed)
}

// scanRuns searches what agents typed and left. A record that cannot be read
// is not shown either, so its error is for the part that shows it.
func (b *bundleView) scanRuns(task *bundle.Task, seed memfs.Files) []redact.Finding {
	folder := runs.Of(b.Bundle, task)
	witness, _ := folder.Witness()
	results, _ := folder.Results()
	records, _ := json.Marshal([]any{witness, results})
	found, _ := b.page.scanner.Scan("runs", records)
	if results == nil {
		return found
	}
	for _, run := range results.Runs {
		if files, err := folder.EndFiles(run); err == nil {
			more, _ := b.scanChanged(files, seed)
			found = append(found, more...)
		}
	}
	return found
}

// list adds what export recorded to what was found now, each value once. Only
// export knew the user's own name.
func (b *bundleView) list(found []redact.Finding) {
	privacy := b.Manifest.Privacy
	for _, f := range privacy.Secrets {
		found = append(found, redact.Finding{Class: redact.ClassPossibleSecret, ID: f.ID, Kind: f.Kind, File: f.File, Place: f.Where})
	}
	for _, f := range privacy.Personal {
		found = append(found, redact.Finding{Class: redact.ClassPersonal, Kind: f.Kind, File: f.File, Place: f.Where, Value: f.Value})
	}
	listed := map[[2]string]bool{}
	for _, f := range found {
		key := [2]string{f.Kind, cmp.Or(f.ID, f.Value, f.File)}
		if f.Class == redact.ClassUnscanned || f.Class == redact.ClassUnread {
			b.Unscanned = append(b.Unscanned, finding{Finding: f})
		} else if !listed[key] {
			listed[key] = true
			b.Findings = append(b.Findings, finding{f, b.status(f)})
		}
	}
	gravity := []tone{bad, warning, neutral}
	slices.SortStableFunc(b.Findings, func(x, y finding) int {
		return slices.Index(gravity, x.Status.Tone) - slices.Index(gravity, y.Status.Tone)
	})
}

func (b *bundleView) status(f redact.Finding) badge {
	switch {
	case f.Class == redact.ClassPersonal:
		return badge{Tone: neutral, Text: string(f.Class)}
	case f.ID != "" && slices.Contains(b.Manifest.Privacy.Allowed(), f.ID):
		return badge{Tone: neutral, Text: "allowed secret"}
	case f.Stops():
		return badge{Tone: bad, Text: string(f.Class)}
	}
	return badge{Tone: warning, Text: string(f.Class)}
}

func (b *bundleView) privacyConcerns() {
	const part = ".privacy"
	p, tones, personal := b.page, map[tone]int{}, 0
	for _, f := range b.Findings {
		if f.Class == redact.ClassPersonal {
			personal++
		} else {
			tones[f.Status.Tone]++
		}
	}
	add := func(to *[]Concern, n int, format, noun string) {
		if n > 0 {
			*to = append(*to, b.concern(part, format, escape.Count(n, noun)))
		}
	}
	add(&p.Attention, tones[bad], "The bundle holds %s that nobody has allowed.", "secret")
	add(&p.Attention, tones[warning], "The bundle holds %s.", "possible secret")
	add(&p.Attention, len(b.Manifest.Privacy.Unscrubbed), "A private name may be left in %s.", "place")
	add(&p.Notes, tones[neutral], "The bundle holds %s that its exporter allowed.", "secret")
	add(&p.Notes, personal, "The bundle holds %s of personal data.", "piece")
	if !b.Manifest.Seed.Synthetic {
		p.Notes = append(p.Notes, b.concern(".seed", "The seed is a user's own files, and no scan reads pictures: look through both."))
	}
}
