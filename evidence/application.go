package evidence

// Application is what was launched, and where it came from.
type Application struct {
	// DesktopEntry is nil if the application was named by its executable.
	DesktopEntry *DesktopEntry `json:"desktop_entry"`
	// Argv is the whole launch line, Arguments included.
	Argv []string `json:"argv"`
	// Arguments are those that the user gave, with a leading ~/ expanded.
	Arguments []string `json:"arguments"`
	// OutsideFiles are the arguments that a private capture showed from outside its home.
	OutsideFiles     []string   `json:"outside_files,omitempty"`
	WorkingDirectory string     `json:"working_directory"`
	Executable       Executable `json:"executable"`
	Package          Package    `json:"package"`
	// OtherPackages are those of the other programs that opened a window, and of the interpreter of Executable.
	OtherPackages []Package `json:"other_packages"`
	// LoadedPackages are the other packages whose files the session ran, mapped or held
	// open, leaving out the base system and those that Package depends on, directly or not.
	LoadedPackages []LoadedPackage `json:"loaded_packages"`
	// Names are what the application is called by its package, executable and desktop entry.
	Names            []string         `json:"names"`
	StateDirectories []StateDirectory `json:"state_directories"`
	// HelperDirectories are those that other programs made for themselves, when the application ran them as it started.
	HelperDirectories []string `json:"helper_directories"`
}

// DesktopEntry is the launcher that the application was started from.
type DesktopEntry struct {
	// ID is the entry's id without ".desktop".
	ID             string `json:"id"`
	Path           string `json:"path"`
	Name           string `json:"name"`
	Exec           string `json:"exec"`
	StartupWMClass string `json:"startup_wm_class"`
	// TakesFiles is set when Exec has one of %f, %F, %u and %U.
	TakesFiles bool `json:"takes_files"`
}

// Executable is the program that Argv starts, or the script that it has an interpreter run.
type Executable struct {
	Path         string `json:"path"`
	ResolvedPath string `json:"resolved_path"`
	// ElectronMarkers are the files beside the program that show it to be built on Electron.
	ElectronMarkers []string `json:"electron_markers"`
}

// Where an application came from.
const (
	KindArchive       = "archive"        // the distribution's own apt archive
	KindAptRepository = "apt_repository" // a vendor's apt repository
	KindPackageFile   = "package_file"   // a .deb that no configured repository offers
	KindAppImage      = "appimage"
	KindTarball       = "tarball" // a program that no package manager knows
	KindSnap          = "snap"
	KindFlatpak       = "flatpak"
)

// Package says how the application was installed.
type Package struct {
	Kind         string `json:"kind"`
	Name         string `json:"name"`
	Version      string `json:"version"`
	Architecture string `json:"architecture"`
	// Sources are the apt repositories that offer the package.
	Sources []Source `json:"sources"`
	// Depends is a deb's Depends and Pre-Depends, one clause each, as dpkg writes them.
	Depends []string `json:"depends"`
	// File is the AppImage, or the .deb given with --package-file.
	File *PackageFile `json:"file"`
}

// Source is an apt repository.
type Source struct {
	// URI is empty for the distribution's own archive, since a mirror is no part of the application.
	URI        string   `json:"uri"`
	Suite      string   `json:"suite"`
	Components []string `json:"components"`
	// Origin is the field of that name in the repository's Release file.
	Origin string `json:"origin"`
	// Key is the content object holding the key that apt checks the repository
	// against, armoured or not. It is zero if apt does not check it against one.
	Key ID `json:"key"`
}

// PackageFile identifies a download. Its bytes are not in the capture.
type PackageFile struct {
	Name   string `json:"name"`
	SHA256 ID     `json:"sha256"`
	Size   int64  `json:"size"`
}

// LoadedPackage is a package that the session used.
type LoadedPackage struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Recommended is set when the application recommends it, itself or through its
	// dependencies, so that an install without recommends would lack it.
	Recommended bool `json:"recommended"`
	// Extension is set when it depends on the application's package or is built from its source, as a plug-in is.
	Extension bool `json:"extension"`
	// Needed is set when it was run in a terminal, or loaded by a script that belongs to no package.
	Needed bool `json:"needed,omitempty"`
	// Brings are the other loaded packages that it depends on, directly or not.
	Brings []string `json:"brings,omitempty"`
}

// StateDirectory is a folder or file where an application of this name would keep its state.
type StateDirectory struct {
	Path          string `json:"path"`
	ExistsAtStart bool   `json:"exists_at_start"`
}
