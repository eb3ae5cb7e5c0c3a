package bundle

import (
	"bytes"
	"path"
	"slices"
)

// ComputerRelease is the release of agentenv's computer, spelled as [Pin.Release] is.
const ComputerRelease = computerName

// DebianArchive is the address of Debian's own packages.
const DebianArchive = "http://deb.debian.org/debian"

// Install is how the computer gets the application.
type Install struct {
	// Packages come from apt. The application's own is first, unless it is a Download.
	Packages []string `json:"packages"`
	// Components are the parts of Debian's archive, beside main, that hold them.
	Components []string    `json:"components,omitempty"`
	Pin        *Pin        `json:"pin,omitempty"`
	Repository *Repository `json:"repository,omitempty"`
	Download   *Download   `json:"download,omitempty"`
}

// Pin fixes the version of the application's package.
type Pin struct {
	Version string `json:"version"`
	// Release, such as "debian-12", is the only one whose archive has that version.
	// It is empty for a vendor's repository, which is the same on any.
	Release string `json:"release,omitempty"`
}

func (p *Pin) holdsOn(release string) bool {
	return p != nil && (p.Release == "" || p.Release == release)
}

// Repository is a vendor's apt repository.
type Repository struct {
	URI        string   `json:"uri"`
	Suite      string   `json:"suite"`
	Components []string `json:"components"`
	// Base, if set, is the repository that this one holds updates of. It has the same components and key.
	Base *AptSource `json:"base,omitempty"`
	// Packages must come from here, whatever the computer's own archive has under their names.
	Packages []string `json:"packages,omitempty"`
	// Key is the public key that signs it, armoured or not.
	Key []byte `json:"key"`
}

// Download is an application that comes as one file.
type Download struct {
	// Kind is one of evidence's KindPackageFile, KindAppImage and KindTarball.
	Kind   string `json:"kind"`
	URL    string `json:"url"`
	SHA256 string `json:"sha256"`
	// Architecture is amd64 or arm64, or empty if the file serves both.
	Architecture string `json:"architecture,omitempty"`
	// Depends are the packages that a .deb needs.
	Depends []string `json:"depends,omitempty"`
	// Program is the application's path in an AppImage or a tarball.
	Program string `json:"program,omitempty"`
	// CapturedAt is where the captured machine had that program. It may start with ~/.
	CapturedAt string `json:"captured_at,omitempty"`
}

// AptSource is where apt finds a repository.
type AptSource struct {
	URI   string `json:"uri"`
	Suite string `json:"suite"`
}

// Sources returns the repository, after its base if it has one.
func (r *Repository) Sources() []AptSource {
	if r.Base == nil {
		return []AptSource{{r.URI, r.Suite}}
	}
	return []AptSource{*r.Base, {r.URI, r.Suite}}
}

// Offers reports whether a package must come from the repository, which may be nil.
func (r *Repository) Offers(name string) bool { return r != nil && slices.Contains(r.Packages, name) }

// IsSnapOnUbuntu reports whether Ubuntu's archive has, in place of a package of Debian's, nothing or a stub that installs a snap.
func IsSnapOnUbuntu(name string) bool {
	return slices.Contains([]string{"chromium", "firefox", "firefox-esr", "thunderbird"}, name)
}

// KeyFile is the name for the key, from which apt tells whether it is armoured.
func (r *Repository) KeyFile() string {
	if bytes.Contains(r.Key, []byte("-----BEGIN PGP PUBLIC KEY BLOCK-----")) {
		return "repository.asc"
	}
	return "repository.gpg"
}

// InstallFolder is where a computer unpacks an AppImage or a tarball.
func (m *Manifest) InstallFolder() string { return path.Join("/opt", m.Name) }

// dconfPackages let the application keep dconf keys and the module load them.
// The computer installs no recommends, so they are named.
var dconfPackages = []string{"dconf-cli", "dconf-gsettings-backend", "dbus-daemon"}

// renamed gives the packages that Ubuntu 24.04 knows by another name, where apt cannot find that
// name itself: it follows an old name only if a single package provides it.
var renamed = map[string]string{"libasound2": "libasound2t64"}

// AptPackages are what to ask apt for on a release such as "debian-12". They leave out what a .deb depends on.
func (m *Manifest) AptPackages(release string) []string {
	packages := slices.Clone(m.Install.Packages)
	if pin := m.Install.Pin; pin.holdsOn(release) {
		packages[0] += "=" + pin.Version
	}
	if len(m.DconfGroups) > 0 {
		packages = append(packages, dconfPackages...)
	}
	return namedOn(release, packages)
}

// namedOn returns each package once, by its name on a release.
func namedOn(release string, packages []string) []string {
	var names []string
	for _, name := range packages {
		if other, ok := renamed[name]; ok && release == ComputerRelease {
			name = other
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
