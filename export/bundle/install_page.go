package bundle

import (
	"path"

	"rea/evidence"
	"rea/internal/files/memfs"
)

const installScript = "install.sh"

var downloadFiles = map[string]string{
	evidence.KindPackageFile: "download.deb",
	evidence.KindAppImage:    "download.AppImage",
	evidence.KindTarball:     "download.tar",
}

// File is the name under which install.sh expects the download, beside itself.
func (d *Download) File() string { return downloadFiles[d.Kind] }

// InstallFiles are what a computer's build needs beside apt's packages: a repository's key,
// and install.sh, which checks and installs a download with no network.
func (m *Manifest) InstallFiles() (map[string][]byte, error) {
	files := memfs.Files{}
	if r := m.Install.Repository; r != nil {
		files[r.KeyFile()] = r.Key
	}
	var err error
	if m.Install.Download != nil {
		files[installScript], err = execute(installScript, m)
	}
	return files, err
}

func (o *output) install(m *Manifest) {
	files, err := m.InstallFiles()
	o.put(path.Join(envFolder(m.Name), installScript), nil, err)
	o.tree(envFolder(m.Name), files)
}

// AptPackages has a .deb's dependencies too, since agentenv runs install.sh offline.
func (p *envPage) AptPackages() []string {
	packages := p.Manifest.AptPackages(ComputerRelease)
	// agentenv sets no priorities, so only a suite's name can keep Ubuntu's namesake from winning.
	if r := p.Install.Repository; r != nil && r.HasOwnSuite() {
		for i, name := range packages {
			if r.Offers(name) {
				packages[i] += "/" + r.Suite
			}
		}
	}
	if d := p.Install.Download; d != nil {
		packages = append(packages, d.Depends...)
	}
	return namedOn(ComputerRelease, packages)
}

// HasOwnSuite reports whether `NAME/SUITE` picks this repository's package on agentenv's computer.
func (r *Repository) HasOwnSuite() bool {
	return r.Suite != computerSuite && aptPackage.MatchString("name/"+r.Suite)
}

// Exact reports whether the computer gets the very version that was captured.
func (p *envPage) Exact() bool {
	return p.Install.Download != nil || p.Install.Pin.holdsOn(ComputerRelease)
}

// Declares are the names that the module imports to declare its install, launch and platform.
func (p *envPage) Declares() []string {
	var names []string
	for _, each := range []struct {
		name string
		used bool
	}{
		{"AptSource", p.Install.Repository != nil},
		{"ComputerAppEnvironment", true},
		{"Download", p.Install.Download != nil},
		{"Launch", true},
		{"Packages", len(p.AptPackages()) > 0},
		{"Ready", true},
		{"RunScript", p.Install.Download != nil},
	} {
		if each.used {
			names = append(names, each.name)
		}
	}
	return append(names, "computer_app", "linux")
}
