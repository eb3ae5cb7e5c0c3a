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
	"rea/internal/escape"
	"rea/internal/files/memfs"
	"rea/redact"
)

type finding struct {
	redact.Finding
	Status badge
}

// scan lists what is found in the whole bundle, and prepares mask.
func (b *bundleView) scan() error {
	found, err := b.inSeed()
	if err != nil {
		return err
	}
	found = slices.Clone(found)
	var inRuns []redact.Finding
	for _, e := range b.entries {
		more, err := e.scanned()
		if err != nil {
			return err
		}
		found, inRuns = append(found, more...), append(inRuns, e.scanRuns()...)
	}
	b.masker = redact.Masker(slices.Concat(found, inRuns))
	b.list(found)
	return nil
}

func (s *shelf) scanSeed() ([]redact.Finding, error) {
	seed, err := memfs.Load(s.Seed)
	if err != nil {
		return nil, err
	}
	found, err := s.scanner.Tree(seed)
	if err != nil {
		return nil, err
	}
	inLaunch, err := s.scanner.Scan("rea.json", []byte(strings.Join(s.Manifest.Launch.Argv, " ")))
	return append(found, inLaunch...), err
}

func (e *entry) scan() ([]redact.Finding, error) {
	seed, err := memfs.Load(e.Seed)
	if err != nil {
		return nil, err
	}
	return e.scanTask(e.task, seed)
}

func (s *shelf) scanTask(task *bundle.Task, seed memfs.Files) ([]redact.Finding, error) {
	folder := path.Join("witness", task.Name)
	source, err := task.Format()
	if err != nil {
		return nil, err
	}
	found, err := s.scanner.Scan(path.Join(folder, "task.json"), source)
	if err != nil {
		return nil, err
	}
	found = append(found, s.scanner.Input(path.Join(folder, "input.txt"), task.Input)...)
	states := task.States()
	for _, name := range slices.Sorted(maps.Keys(states)) {
		more, err := s.scanChanged(states[name], seed)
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

func (s *shelf) scanChanged(state fs.FS, seed memfs.Files) ([]redact.Finding, error) {
	files, err := memfs.Load(state)
	if err != nil {
		return nil, err
	}
	changed, _ := files.Since(seed)
	return s.scanner.Tree(changed)
}

// scanRuns searches what agents typed and left. A record that cannot be read
// is not shown either, so its error is for the part that shows it.
func (e *entry) scanRuns() []redact.Finding {
	folder := e.folder
	seed, _ := memfs.Load(e.Seed)
	witness, _ := folder.Witness()
	results, _ := folder.Results()
	records, _ := json.Marshal([]any{witness, results})
	found, _ := e.scanner.Scan("runs", records)
	if results == nil {
		return found
	}
	for _, run := range results.Runs {
		if files, err := folder.EndFiles(run); err == nil {
			more, _ := e.scanChanged(files, seed)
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

func (s *shelf) status(f redact.Finding) badge {
	switch {
	case f.Class == redact.ClassPersonal:
		return badge{Tone: neutral, Text: string(f.Class)}
	case f.ID != "" && slices.Contains(s.Manifest.Privacy.Allowed(), f.ID):
		return badge{Tone: neutral, Text: "allowed secret"}
	case f.Stops():
		return badge{Tone: bad, Text: string(f.Class)}
	}
	return badge{Tone: warning, Text: string(f.Class)}
}

func (s *shelf) isUnallowedSecret(f redact.Finding) bool {
	return f.Class != redact.ClassUnscanned && f.Class != redact.ClassUnread && s.status(f).Tone.troubling()
}

func (b *bundleView) privacyConcerns() {
	const part = ".privacy"
	tones, personal := map[tone]int{}, 0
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
	add(&b.Attention, tones[bad], "The bundle holds %s that nobody has allowed.", "secret")
	add(&b.Attention, tones[warning], "The bundle holds %s.", "possible secret")
	add(&b.Attention, len(b.Manifest.Privacy.Unscrubbed), "A private name may be left in %s.", "place")
	add(&b.Notes, tones[neutral], "The bundle holds %s that its exporter allowed.", "secret")
	add(&b.Notes, personal, "The bundle holds %s of personal data.", "piece")
	if !b.Manifest.Seed.Synthetic {
		b.Notes = append(b.Notes, b.concern(".seed", "The seed is a user's own files, and no scan reads pictures: look through both."))
	}
}
