package export

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/redact"
)

// maxShown is how many findings a refusal lists.
const maxShown = 10

// Screen searches all that the bundle holds for secrets and personal data, and
// records the findings in its manifest. A secret stops it, unless its id is in
// allowed, it was allowed before, or its file is seeded by consent.
func Screen(b *bundle.Bundle, scanner *redact.Scanner, allowed []string) error {
	findings, screenshots, err := scan(b, scanner)
	if err != nil {
		return err
	}
	privacy := &b.Manifest.Privacy
	for _, id := range allowed {
		if !slices.ContainsFunc(findings, func(f redact.Finding) bool { return f.ID == id }) {
			// The text is not quoted back, in case it is the secret and not its id.
			return fault.Invalid("--allow-secret names no finding").At("--allow-secret").
				WithHint("export without it to see each finding's id")
		}
	}
	allowed = slices.Concat(allowed, privacy.Allowed())
	for _, f := range findings {
		if slices.Contains(privacy.Consented, f.File) && f.ID != "" {
			allowed = append(allowed, f.ID)
		}
	}
	if stopping := slices.DeleteFunc(slices.Clone(findings), func(f redact.Finding) bool { return !f.Stops(allowed...) }); len(stopping) > 0 {
		return refuseSecrets(stopping)
	}
	record(privacy, findings, allowed)
	privacy.Unscanned = append(privacy.Unscanned, screenshots...)
	return nil
}

func scan(b *bundle.Bundle, scanner *redact.Scanner) (findings []redact.Finding, screenshots []string, err error) {
	seed, err := memfs.Load(b.Seed)
	if err != nil {
		return nil, nil, err
	}
	if findings, err = scanner.Tree(seed); err != nil {
		return nil, nil, err
	}
	rest := memfs.Files{}
	if rest["rea.json"], err = json.Marshal([]any{b.Manifest.Launch, b.Manifest.Install.Download, b.Manifest.Seed, b.Manifest.Privacy.Consents}); err != nil {
		return nil, nil, err
	}
	for _, task := range b.Tasks {
		folder := path.Join("witness", task.Name)
		if rest[folder+"/task.json"], err = task.Format(); err != nil {
			return nil, nil, err
		}
		for name, state := range task.States() {
			files, err := memfs.Load(state)
			if err != nil {
				return nil, nil, err
			}
			written, _ := files.Since(seed)
			for file, data := range written {
				rest[path.Join(folder, name, file)] = data
			}
		}
		findings = append(findings, scanner.Input(folder+"/input.txt", task.Input)...)
		if task.Before != nil {
			screenshots = append(screenshots, folder+"/before.png")
		}
		if task.After != nil {
			screenshots = append(screenshots, folder+"/after.png")
		}
	}
	more, err := scanner.Tree(rest)
	return append(findings, more...), screenshots, err
}

func refuseSecrets(findings []redact.Finding) error {
	var lines []string
	for _, f := range findings[:min(len(findings), maxShown)] {
		lines = append(lines, "\n  "+f.String())
	}
	if len(findings) > maxShown {
		lines = append(lines, "\n  and more")
	}
	refusal := fault.Invalid("the bundle would hold a secret:%s", strings.Join(lines, ""))
	if slices.ContainsFunc(findings, func(f redact.Finding) bool { return f.Class == redact.ClassBuildSecret }) {
		return refusal.WithHint("keep the file out with --withhold-path or --omit-path; a build secret cannot be allowed")
	}
	return refusal.WithHint("keep the file out with --withhold-path or --omit-path, or pass --allow-secret ID for a finding that is no secret")
}

// record lists a piece of personal data once, where it was first seen: every state repeats the seed's.
func record(privacy *bundle.Privacy, findings []redact.Finding, allowed []string) {
	privacy.Secrets, privacy.Personal, privacy.Unscanned = nil, nil, nil
	seen := map[[2]string]bool{}
	for _, f := range findings {
		entry := bundle.Finding{ID: f.ID, File: f.File, Where: f.Place, Kind: f.Kind, Value: f.Value}
		key := [2]string{f.Kind, f.Value}
		switch f.Class {
		case redact.ClassUnscanned:
			privacy.Unscanned = append(privacy.Unscanned, f.File)
		case redact.ClassPersonal:
			if !seen[key] || !strings.HasPrefix(f.File, "witness/") {
				privacy.Personal = append(privacy.Personal, entry)
			}
			seen[key] = true
		default:
			entry.Allowed = slices.Contains(allowed, f.ID)
			privacy.Secrets = append(privacy.Secrets, entry)
		}
	}
	privacy.Unscanned = slices.Compact(privacy.Unscanned)
}
