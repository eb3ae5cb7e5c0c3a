package export

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
)

const (
	preSignIn  = "pre-sign-in"
	postSignIn = "post-sign-in"

	// maxWithheld is what fits in an environment variable as base64.
	maxWithheld = 48 << 10
)

// withhold keeps a sign-in's files out of the bundle, unless their owner has consented.
func (p *Plan) withhold() error {
	if err := p.findSignIn(); err != nil {
		return err
	}
	names, err := p.toWithhold()
	if err != nil {
		return err
	}
	privacy := &p.manifest().Privacy
	for _, consent := range p.selection.Consents {
		consent.Subject, consent.Words = p.respeller.Text(consent.Subject), p.respeller.Text(consent.Words)
		privacy.Consents = append(privacy.Consents, consent)
	}
	if p.selection.SeedWithheld {
		if !slices.ContainsFunc(privacy.Consents, func(c bundle.Consent) bool { return c.Kind == ConsentSignIn }) {
			return fault.Invalid("--seed-withheld needs a %s consent", ConsentSignIn).At("--seed-withheld").
				WithHint("give --consent the account owner's words: %s", consentExample)
		}
		for _, name := range names {
			privacy.Consented = append(privacy.Consented, p.respeller.Path(name))
		}
		return nil
	}
	if err := p.withholdFiles(names); err != nil {
		return err
	}
	return p.withholdKeys()
}

func (p *Plan) findSignIn() error {
	s := &p.selection
	switch {
	case s.WithholdFrom == "" && s.WithholdTo == "" && p.capture.Has(preSignIn) && p.capture.Has(postSignIn):
		s.WithholdFrom, s.WithholdTo = preSignIn, postSignIn
	case (s.WithholdFrom == "") != (s.WithholdTo == ""):
		return fault.Invalid("--withhold-from and --withhold-to go together").At("--withhold-from").
			WithHint("name the checkpoints before and after the sign-in")
	}
	return nil
}

// toWithhold returns the owned files that the user named, or that the sign-in wrote.
func (p *Plan) toWithhold() ([]string, error) {
	named, err := p.homeNames("--withhold-path", p.selection.WithholdPaths)
	if err != nil {
		return nil, err
	}
	for _, name := range named {
		holdsOwned := slices.ContainsFunc(p.owned, func(owned string) bool { return memfs.Under(owned, name) })
		if name == bundle.DconfFile || !covers(p.owned, name) && !holdsOwned {
			return nil, fault.Invalid("--withhold-path %q is not an owned file", name).At("--withhold-path").
				WithHint("only owned files are seeded; --omit-path %s leaves out the dconf keys", bundle.DconfFile)
		}
	}
	paths := slices.Clone(named)
	if p.selection.WithholdFrom != "" {
		changes, err := p.capture.Changes(p.selection.WithholdFrom, p.selection.WithholdTo)
		if err != nil {
			return nil, fault.Invalid("%w", err).At("--withhold-from")
		}
		for _, change := range changes {
			if name, ok := p.capture.HomePath(change.Path); ok && change.After != nil && change.OfFile() {
				paths = append(paths, name)
			}
		}
	}
	// A database and its log are one file to whoever reads them.
	databases := map[string]bool{}
	for _, name := range paths {
		databases[databaseOf(name)] = true
	}
	var names []string
	for _, file := range p.files {
		if (databases[databaseOf(file.Name)] || covers(named, file.Name)) && p.holds(file.Name) {
			names = append(names, file.Name)
		}
	}
	return names, nil
}

func databaseOf(name string) string {
	for _, suffix := range companions {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9]+`)

func (p *Plan) withholdFiles(names []string) error {
	seed, err := p.capture.State(p.selection.SeedCheckpoint)
	if err != nil {
		return err
	}
	m, taken := p.manifest(), map[string]bool{}
	for _, name := range names {
		if kept, _ := seed.Kept(name); kept.Size > maxWithheld {
			return fault.Invalid("%q is too large to withhold: it has %d bytes, and a variable holds %d KiB", name, kept.Size, maxWithheld>>10).
				WithHint("leave it out of the bundle with --omit-path")
		}
		file := p.respeller.Path(name)
		stem := strings.TrimRight(notInVariable.ReplaceAllString(strings.ToUpper("REA_"+m.Name+"_"+path.Base(file)), "_"), "_")
		variable := stem
		for n := 2; taken[variable]; n++ {
			variable = fmt.Sprintf("%s_%d", stem, n)
		}
		taken[variable], p.withheld[name] = true, true
		m.Privacy.Withheld = append(m.Privacy.Withheld, bundle.Withheld{File: file, Variable: variable})
	}
	return nil
}

// withholdKeys drops the dconf keys that the sign-in wrote. No variable brings them back.
func (p *Plan) withholdKeys() error {
	if p.selection.WithholdFrom == "" || !p.manifest().Owns(bundle.DconfFile) {
		return nil
	}
	var versions [2]map[string]string
	for i, checkpoint := range []string{p.selection.WithholdFrom, p.selection.WithholdTo} {
		state, err := p.capture.State(checkpoint)
		if err != nil {
			return err
		}
		if versions[i], err = p.ownedKeys(state); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(versions[1])) {
		if versions[0][key] != versions[1][key] {
			p.withheldKeys = append(p.withheldKeys, key)
			p.limit("The dconf key %s changed during the sign-in, and is left unset.", p.respeller.Text(key))
		}
	}
	return nil
}

// copyWithheld writes each withheld file as it was at the seed, and withheld.env, which sets their variables.
func (p *Plan) copyWithheld(dir string) error {
	seed, err := p.capture.State(p.selection.SeedCheckpoint)
	if err != nil {
		return err
	}
	return atomicfs.CreateDir(dir, func(root *os.Root) error {
		if err := root.Chmod(".", 0o700); err != nil {
			return err
		}
		var variables strings.Builder
		for i, name := range slices.Sorted(maps.Keys(p.withheld)) {
			if _, kept := seed.Kept(name); !kept {
				continue
			}
			// Not respelled: a credential must keep its bytes, and this copy does not travel.
			data, err := seed.ReadFile(name)
			if err != nil {
				return err
			}
			withheld := p.manifest().Privacy.Withheld[i]
			fmt.Fprintf(&variables, "%s=%s\n", withheld.Variable, base64.StdEncoding.EncodeToString(data))
			if err := root.MkdirAll(path.Dir(withheld.File), 0o700); err != nil {
				return err
			}
			if err := root.WriteFile(withheld.File, data, 0o600); err != nil {
				return err
			}
		}
		return root.WriteFile("withheld.env", []byte(variables.String()), 0o600)
	})
}
