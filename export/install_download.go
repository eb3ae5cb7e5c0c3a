package export

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"rea/evidence"
	"rea/export/bundle"
	"rea/export/internal/tarball"
	"rea/internal/fault"
	"rea/internal/host/dpkg"
	"rea/internal/host/launchline"
)

var downloadNames = map[string]string{
	evidence.KindPackageFile: "a .deb",
	evidence.KindAppImage:    "an AppImage",
	evidence.KindTarball:     "a tarball",
}

func (p *Plan) planDownload(ctx context.Context, source Source, extra []string) (err error) {
	app, m := p.capture.Application, p.manifest()
	d := &bundle.Download{Kind: source.Kind, URL: source.URL, Architecture: cmp.Or(source.Architecture, app.Package.Architecture)}
	if d.Architecture == "all" {
		d.Architecture = ""
	}
	if d.SHA256, err = source.digest(app.Package); err != nil {
		return err
	}
	if d.URL == "" || d.SHA256 == "" {
		return unlocated(app.Package, d)
	}
	m.Install.Download = d
	if d.Kind == evidence.KindPackageFile {
		d.Depends = dependencies(app.Package.Depends, slices.Concat(source.ExtraPackages, extra))
		if source.Dependencies != nil {
			d.Depends = dependencies(source.Dependencies, nil)
		}
		return source.holds(ctx, app.Package)
	}
	program := cmp.Or(app.Executable.ResolvedPath, app.Executable.Path)
	if d.Program, err = source.program(program); err != nil {
		return err
	}
	d.CapturedAt = p.respeller.Path(anyHome.ReplaceAllString(strings.Replace(program, p.capture.Host.Home+"/", bundle.Home+"/", 1), "~/"))
	m.Launch.Argv = launchline.Moved(m.Launch.Argv, launchline.Program(m.Launch.Argv, ""), d.Program, path.Join(m.InstallFolder(), d.Program))
	p.addPackages(source.Dependencies...)
	if d.Kind == evidence.KindTarball {
		p.addPackages(tarball.Unpackers(source.File, source.URL)...)
	}
	return nil
}

// anyHome finds the user's real home, which a private capture does not record.
var anyHome = regexp.MustCompile(`^(/home/[^/]+|/root)/`)

// unlocated refuses a download that lacks its URL or its hash.
func unlocated(pkg evidence.Package, d *bundle.Download) error {
	const file = "--package-file FILE, your copy of it, which gives the SHA-256"
	if d.URL != "" {
		return fault.Invalid("nothing pins the download of %s", pkg.Name).At("--package-file").WithHint("add %s", file)
	}
	hint := "add --package-url URL, where it can be downloaded"
	if d.SHA256 == "" {
		hint += ", and " + file
		if d.Kind == evidence.KindPackageFile {
			hint += `; if the computer's own archive has it, give --download-install a file that holds {"kind": "archive"}`
		}
	}
	return fault.Invalid("%s comes as %s, and the capture cannot know from where", pkg.Name, downloadNames[d.Kind]).
		At("--package-url").WithHint("%s", hint)
}

// digest returns the download's SHA-256, on which all who know it must agree, or "".
func (s Source) digest(pkg evidence.Package) (string, error) {
	digest, from := strings.ToLower(s.SHA256), "--download-install"
	agree := func(other, otherFrom string) error {
		if digest != "" && digest != other {
			return fault.Invalid("%s has the SHA-256 %s, but %s has %s", otherFrom, other, from, digest).At(from).
				WithHint("name the very file that was captured, since the checks were validated on it")
		}
		digest, from = other, otherFrom
		return nil
	}
	if s.File != "" {
		file, err := evidence.DescribeFile(s.File)
		if err != nil {
			return "", fault.Invalid("%w", err).At("--package-file")
		}
		if err := agree(file.SHA256.String(), "--package-file"); err != nil {
			return "", err
		}
	}
	if pkg.File != nil && pkg.Kind == s.Kind {
		err := agree(pkg.File.SHA256.String(), "the captured "+pkg.File.Name)
		return digest, err
	}
	return digest, nil
}

// holds refuses a .deb of another package or version than was captured.
func (s Source) holds(ctx context.Context, pkg evidence.Package) error {
	if s.File == "" {
		return nil
	}
	if err := dpkg.Holds(ctx, s.File, pkg.Name, pkg.Version); err != nil {
		return fault.Invalid("%w", err).At("--package-file").WithHint("name the .deb that the application was installed from")
	}
	return nil
}

// program returns the path, in the unpacked download, of the program that was captured.
func (s Source) program(captured string) (string, error) {
	switch {
	case s.Kind == evidence.KindAppImage:
		return "AppRun", nil
	case s.File != "":
		program, err := tarball.Find(s.File, cmp.Or(s.Program, captured))
		if err == nil && s.Program != "" && program != path.Clean(s.Program) {
			return "", fault.Invalid("%s has no %s, but has %s", s.File, s.Program, program).At("--download-install")
		}
		return program, err
	case s.Program == "":
		return "", fault.Invalid("nothing says where %s is in the tarball", path.Base(captured)).At("--download-install").
			WithHint(`give its "program", or a copy of the tarball with --package-file`)
	}
	return path.Clean(s.Program), nil
}

// dependencies picks a package for each clause such as "a (>= 1) | b": the first,
// unless another alternative is installed anyway.
func dependencies(clauses, installed []string) []string {
	have := map[string]bool{}
	for _, clause := range slices.Concat(clauses, installed) {
		if !strings.Contains(clause, "|") {
			have[bareName(clause)] = true
		}
	}
	var names []string
	for _, clause := range clauses {
		choices := strings.Split(clause, "|")
		chosen := max(0, slices.IndexFunc(choices, func(choice string) bool { return have[bareName(choice)] }))
		if name := bareName(choices[chosen]); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
