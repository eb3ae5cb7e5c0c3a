package bundle

import (
	"rea/evidence/view"
	"rea/internal/desktop/guest"
	"rea/internal/files/layout"
	"rea/internal/parse/dconf"
)

// Home is the home that a bundle is spelled for: in its seed, checks and launch line.
const Home = guest.Home

// DconfFile is where a seed or a state keeps the keys of [Manifest.DconfGroups].
const DconfFile = dconf.File

// Manifest is what rea.json says of the environment. File names are home-relative.
type Manifest struct {
	// Name is the environment's name: its folder under envs/ and its URL under /svc/.
	Name        string      `json:"name"`
	EvidenceID  string      `json:"evidence_id"`
	Application Application `json:"application"`
	Install     Install     `json:"install"`
	Launch      Launch      `json:"launch"`

	// Paths are the owned files and folders, none inside another. All that is
	// under them is graded and reset, whenever it was made.
	Paths []string `json:"paths"`
	// DconfGroups are the owned dconf folders, such as "/org/example/editor/".
	DconfGroups []string `json:"dconf_groups,omitempty"`
	// DconfDefaults holds the value that keys of those groups have while unset, where their schemas say.
	DconfDefaults map[string]string `json:"dconf_defaults,omitempty"`
	// PartialCredit makes the reward the score, not the pass.
	PartialCredit bool `json:"partial_credit,omitempty"`
	// ViewPolicy holds the limits that grading keeps to, where they are not the defaults.
	ViewPolicy view.Policy `json:"view_policy,omitzero"`

	// GradesLayout is set where some task is about a folder, a link or a mode. The owned files then include [layout.File].
	GradesLayout bool `json:"-"`

	Seed        SeedRecord `json:"seed"`
	Privacy     Privacy    `json:"privacy"`
	Limitations []string   `json:"limitations,omitempty"`
}

// Application is what was captured, and so what the checks were validated on.
type Application struct {
	Title        string `json:"title"`
	DesktopEntry string `json:"desktop_entry,omitempty"`
	Package      string `json:"package"`
	Version      string `json:"version"`
	Architecture string `json:"architecture,omitempty"`
	// OtherPackages are those of the other applications that the demonstrations opened.
	OtherPackages []string `json:"other_packages,omitempty"`
	// System is the captured release, such as "Debian GNU/Linux 12 (bookworm)".
	System string `json:"system,omitempty"`
	// Release is the same by its ID and VERSION_ID, such as "debian-12".
	Release string `json:"release,omitempty"`
}

// Launch says how the application starts and when it is ready.
type Launch struct {
	// Argv is run in the home, with no shell. Its paths are spelled under [Home].
	Argv []string `json:"argv"`
	// Documents are the seed's files that Argv opens.
	Documents []string `json:"documents,omitempty"`
	Window    Window   `json:"window"`
}

// Window is the application's main window.
type Window struct {
	Class    string `json:"class"`
	Instance string `json:"instance,omitempty"`
}

// SeedRecord says where the seed came from and what it leaves out.
type SeedRecord struct {
	Checkpoint string `json:"checkpoint"`
	// Synthetic is the exporter's word that the files are made up.
	Synthetic bool `json:"synthetic"`
	// Layout has the seed's empty folders, its links and its modes, which do not survive a copy of a bundle.
	layout.Layout
	// Unseeded are owned files that the seed does without: locks, logs, caches.
	Unseeded []Omission `json:"unseeded,omitempty"`
	// Unowned are files that changed in the capture and are neither owned nor seeded.
	Unowned []Omission `json:"unowned,omitempty"`
}

// Omission is a file that the bundle leaves out, and why.
type Omission struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}
