package export

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"rea/evidence"
	"rea/internal/fault"
)

// Source says where a computer gets the application. What it leaves out comes from the capture.
type Source struct {
	// Kind is archive, apt_repository, package_file, appimage or tarball.
	Kind          string   `json:"kind"`
	Package       string   `json:"package"`
	ExtraPackages []string `json:"extra_packages"`
	Electron      bool     `json:"electron"`

	// These describe an apt repository.
	URI        string   `json:"uri"`
	Suite      string   `json:"suite"`
	Components []string `json:"components"`
	KeyFile    string   `json:"key_file"`

	// These describe a download.
	URL          string `json:"url"`
	SHA256       string `json:"sha256"`
	Architecture string `json:"architecture"`
	// Dependencies are the packages that it needs, in place of those that a .deb declares.
	Dependencies []string `json:"dependencies"`
	// Program is the application's path in a tarball.
	Program string `json:"program"`
	// File is a copy of the download on this machine, from which its hash and a tarball's program are read.
	File string `json:"-"`
}

var (
	downloadKinds = []string{evidence.KindPackageFile, evidence.KindAppImage, evidence.KindTarball}
	sourceKinds   = append([]string{evidence.KindArchive, evidence.KindAptRepository}, downloadKinds...)
)

// ParseSource reads a Source as JSON, and refuses unknown fields.
func ParseSource(data []byte) (Source, error) {
	source, _, err := parseStrict[Source](data)
	if err != nil {
		return source, fault.Invalid("%w", err).
			WithHint(`it is JSON such as {"kind": "tarball", "url": "https://...", "sha256": "...", "program": "editor-1.0/bin/editor"}; ` +
				"the download itself goes in --package-file")
	}
	return source, nil
}

// resolve settles the kind, and refuses fields that it has no use for.
func (s Source) resolve(pkg evidence.Package) (Source, error) {
	download := cmp.Or(s.URL, s.File, s.SHA256) != ""
	switch {
	case s.Kind != "":
	case s.URI != "":
		s.Kind = evidence.KindAptRepository
	case download && !slices.Contains(downloadKinds, pkg.Kind):
		s.Kind = evidence.KindPackageFile
	default:
		s.Kind = pkg.Kind
	}
	var err *fault.Error
	switch {
	case !slices.Contains(sourceKinds, s.Kind):
		err = fault.Invalid("%q is not a kind of install", s.Kind).
			WithHint("%s", strings.TrimSpace(fault.Suggest(s.Kind, sourceKinds)+" the kinds are "+strings.Join(sourceKinds, ", ")))
	case !slices.Contains(downloadKinds, s.Kind) && (download || s.Dependencies != nil):
		err = fault.Invalid("an install of the kind %s has no download", s.Kind)
	case s.Kind != evidence.KindTarball && s.Program != "":
		err = fault.Invalid("only a tarball has a program")
	case cmp.Or(s.URI, s.Suite, s.KeyFile) != "" && (s.Kind != evidence.KindAptRepository || s.URI == "" || s.Suite == "" || s.KeyFile == ""):
		err = fault.Invalid("uri, suite and key_file go together, in an install of the kind %s", evidence.KindAptRepository)
	default:
		return s, nil
	}
	return s, err.At("--download-install")
}

func (s Source) key() ([]byte, error) {
	key, err := os.ReadFile(s.KeyFile)
	if err != nil {
		return nil, fault.Invalid("cannot read the repository's key: %w", err).At("key_file")
	}
	return key, nil
}
