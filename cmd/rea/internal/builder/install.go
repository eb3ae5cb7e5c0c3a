package builder

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/evidence"
	"rea/export"
	"rea/internal/desktop/sandbox"
	"rea/internal/escape"
	"rea/internal/fault"
	"rea/internal/host/dpkg"
)

// install says how a computer gets the application.
type install struct {
	Kind          string   `json:"kind" jsonschema:"archive {package}, apt_repository {package, uri, suite, components, key_file}, package_file or appimage {url, sha256, architecture}, tarball {the same, and program}"`
	Package       string   `json:"package,omitempty" jsonschema:"The Debian package's name"`
	ExtraPackages []string `json:"extra_packages,omitempty" jsonschema:"Further packages to install"`

	URI        string   `json:"uri,omitempty" jsonschema:"The repository's address"`
	Suite      string   `json:"suite,omitempty" jsonschema:"The repository's suite, such as stable"`
	Components []string `json:"components,omitempty" jsonschema:"The repository's components, such as main"`
	KeyFile    string   `json:"key_file,omitempty" jsonschema:"The path, on this machine, of the key that signs the repository"`

	URL          string   `json:"url,omitempty" jsonschema:"Where the .deb, AppImage or tarball is downloaded from"`
	SHA256       string   `json:"sha256,omitempty" jsonschema:"The download's SHA-256, in 64 hex digits"`
	Architecture string   `json:"architecture,omitempty" jsonschema:"amd64 or arm64"`
	Dependencies []string `json:"dependencies,omitempty" jsonschema:"The packages that the download needs"`
	Program      string   `json:"program,omitempty" jsonschema:"The application's path in the tarball"`
}

var (
	anyDownload  = []string{"architecture", "dependencies", "extra_packages"}
	installKinds = map[string]shape{
		evidence.KindArchive:       {[]string{"kind", "package"}, []string{"extra_packages"}},
		evidence.KindAptRepository: {[]string{"kind", "package", "uri", "suite", "key_file"}, []string{"components", "extra_packages"}},
		evidence.KindPackageFile:   {[]string{"kind", "url", "sha256"}, anyDownload},
		evidence.KindAppImage:      {[]string{"kind", "url", "sha256"}, anyDownload},
		evidence.KindTarball:       {[]string{"kind", "url", "sha256", "program"}, anyDownload},
	}
)

// refineInstall keeps to words that are safe in the install line, which someone will paste into a shell.
func refineInstall(schema *jsonschema.Schema) {
	const packageName = `^[a-z0-9][A-Za-z0-9+.:~=/-]*$`
	fields := schema.Properties
	fields["kind"].Enum = enum(slices.Sorted(maps.Keys(installKinds))...)
	fields["package"].Pattern, fields["extra_packages"].Items.Pattern = packageName, packageName
	fields["url"].Pattern, fields["uri"].Pattern = `^https?://\S+$`, `^https?://\S+$`
	fields["sha256"].Pattern = `^[0-9a-fA-F]{64}$`
}

func (i *install) admit() error {
	return installKinds[i.Kind].admit(i, "source.install", "an install of kind "+i.Kind)
}

// source is the install as export takes it.
func (i *install) source(electron bool) export.Source {
	return export.Source{
		Kind: i.Kind, Package: i.Package, ExtraPackages: i.ExtraPackages, Electron: electron,
		URI: i.URI, Suite: i.Suite, Components: i.Components, KeyFile: i.KeyFile,
		URL: i.URL, SHA256: i.SHA256, Architecture: i.Architecture, Dependencies: i.Dependencies, Program: i.Program,
	}
}

// missing explains a desktop entry that cannot be launched.
func (i *install) missing(cause error) error {
	if version, _ := dpkg.Version(i.Package); version != "" {
		return fault.Invalid("%w, though the package %s is", cause, i.Package).At("source.desktop_entry").
			WithHint("%s", strings.TrimSpace(suggestion(cause)+" `dpkg -L "+i.Package+" | grep .desktop` lists its entries"))
	}
	return fault.Unavailable("the application is not installed: %w", cause).
		WithHint("rea installs nothing; ask the user to run this, then call again: %s", i.line())
}

func suggestion(err error) string {
	if hint := fault.Of(err).Hint; strings.HasSuffix(hint, "?") {
		return hint
	}
	return ""
}

// line is the shell command that installs the application on this machine.
func (i *install) line() string {
	fetch := func(file string) string {
		return fmt.Sprintf("curl -fLo %s %s && echo '%s  %[1]s' | sha256sum -c && ", file, escape.Shell(i.URL), strings.ToLower(i.SHA256))
	}
	const entry = "  # then write a .desktop file whose Exec is the absolute path of %s, and give its path as desktop_entry"
	packages := func(first string) string { return sandbox.InstallLine(append([]string{first}, i.ExtraPackages...)...) }
	switch i.Kind {
	case evidence.KindAptRepository:
		return i.addRepository() + " && sudo apt-get update && " + packages(i.Package)
	case evidence.KindPackageFile:
		return fetch("application.deb") + packages("./application.deb")
	case evidence.KindAppImage:
		return fetch("application.AppImage") + "chmod +x application.AppImage" + fmt.Sprintf(entry, "that file")
	case evidence.KindTarball:
		return fetch("application.tar") + "mkdir application && tar -xf application.tar -C application" + fmt.Sprintf(entry, "the program")
	}
	return packages(i.Package)
}

func (i *install) addRepository() string {
	name := i.Package[:strings.IndexAny(i.Package+"=", "=/:")]
	key := "/etc/apt/keyrings/" + name + ".gpg"
	if strings.HasSuffix(i.KeyFile, ".asc") {
		key = strings.TrimSuffix(key, ".gpg") + ".asc"
	}
	entry := strings.Join(append([]string{"deb [signed-by=" + key + "]", i.URI, i.Suite}, i.Components...), " ")
	return fmt.Sprintf("sudo install -Dm644 -- %s %s && printf '%%s\\n' %s | sudo tee /etc/apt/sources.list.d/%s.list",
		escape.Shell(i.KeyFile), key, escape.Shell(entry), name)
}
