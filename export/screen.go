package export

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"rea/evidence/role"
	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/redact"
)

// maxShown is how many findings a refusal lists.
const maxShown = 10

// Screen searches all that the bundle holds for secrets and personal data, and
// records the findings in its manifest. A secret stops it, and so does a file
// that keeps a private spelling or cannot be opened, unless that is allowed now,
// was allowed before, or is seeded by consent.
func Screen(b *bundle.Bundle, scanner *redact.Scanner, allow Allowance) error {
	findings, screenshots, err := scan(b, scanner)
	if err != nil {
		return err
	}
	privacy := &b.Manifest.Privacy
	for _, id := range allow.Secrets {
		if !slices.ContainsFunc(findings, func(f redact.Finding) bool { return f.ID == id }) {
			// The text is not quoted back, in case it is the secret and not its id.
			return fault.Invalid("--allow-secret names no finding").At("--allow-secret").
				WithHint("export without it to see each finding's id")
		}
	}
	allowed := slices.Concat(allow.Secrets, privacy.Allowed())
	for _, f := range findings {
		if slices.Contains(privacy.Consented, f.File) && f.ID != "" {
			allowed = append(allowed, f.ID)
		}
	}
	if stopping := slices.DeleteFunc(slices.Clone(findings), func(f redact.Finding) bool { return !f.Stops(allowed...) }); len(stopping) > 0 {
		return refuseSecrets(stopping)
	}
	if unread := Unread(b, findings, allow); len(unread) > 0 {
		return RefuseUnread("bundle", unread).WithHint("keep the file out with --omit-path PATH or --withhold-path PATH; " +
			"or look at it yourself, and share it as it is with --allow-unread PATH")
	}
	privacy.AllowedUnread = slices.Compact(slices.Sorted(slices.Values(slices.Concat(privacy.AllowedUnread, homePaths(allow.Unread)))))
	record(privacy, findings, allowed)
	privacy.Unscanned = append(privacy.Unscanned, screenshots...)
	return nil
}

// screen is Screen for a bundle that is being made from the plan's capture.
func (p *Plan) screen(options Options, earlier []string) error {
	unread, err := p.homeNames("--allow-unread", options.AllowUnread)
	// A refusal prints a file's respelled name, which the capture does not know.
	if err != nil && !slices.ContainsFunc(homePaths(options.AllowUnread), p.lacks) {
		unread, err = options.AllowUnread, nil
	}
	if err != nil {
		return err
	}
	allow := Allowance{Secrets: options.AllowSecrets, Earlier: earlier}
	for _, name := range unread {
		allow.Unread = append(allow.Unread, p.respeller.Path(name))
	}
	user := identity(p.capture)
	if p.capture.Host.Private {
		user = p.selection.Exporter
	}
	return Screen(p.Bundle, redact.NewScanner(user, options.BuildSecrets...), allow)
}

// lacks reports whether no captured file is at or under a respelled name.
func (p *Plan) lacks(name string) bool {
	return !slices.ContainsFunc(p.files, func(f role.File) bool { return memfs.Under(p.respeller.Path(f.Name), name) })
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
	for _, task := range b.Stored() {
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
	for _, f := range findings {
		lines = append(lines, f.String())
	}
	refusal := fault.Invalid("the bundle would hold a secret:%s", indented(lines))
	if slices.ContainsFunc(findings, func(f redact.Finding) bool { return f.Class == redact.ClassBuildSecret }) {
		return refusal.WithHint("keep the file out with --withhold-path or --omit-path; a build secret cannot be allowed")
	}
	return refusal.WithHint("keep the file out with --withhold-path or --omit-path, or pass --allow-secret ID for a finding that is no secret")
}

// indented puts the first few lines of a refusal below it.
func indented(lines []string) string {
	if len(lines) > maxShown {
		lines = append(lines[:maxShown:maxShown], "and more")
	}
	return "\n  " + strings.Join(lines, "\n  ")
}

// record lists a finding once where every state repeats the seed's.
func record(privacy *bundle.Privacy, findings []redact.Finding, allowed []string) {
	privacy.Secrets, privacy.Personal, privacy.Unscanned = nil, nil, nil
	seen := map[[2]string]bool{}
	for _, f := range findings {
		entry := bundle.Finding{ID: f.ID, File: f.File, Where: f.Place, Kind: f.Kind, Value: f.Value}
		key := [2]string{f.Kind, f.ID + f.Value}
		repeated := seen[key] && strings.HasPrefix(f.File, "witness/")
		seen[key] = true
		switch f.Class {
		case redact.ClassUnscanned, redact.ClassUnread:
			privacy.Unscanned = append(privacy.Unscanned, f.File)
		case redact.ClassPersonal:
			if !repeated {
				privacy.Personal = append(privacy.Personal, entry)
			}
		default:
			// An allowed finding stays with each task, so that removing another task does not forget it.
			if entry.Allowed = slices.Contains(allowed, f.ID); entry.Allowed || !repeated {
				privacy.Secrets = append(privacy.Secrets, entry)
			}
		}
	}
	privacy.Unscanned = slices.Compact(privacy.Unscanned)
}
