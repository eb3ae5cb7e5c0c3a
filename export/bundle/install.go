package bundle

import "slices"

// Install is how the computer gets the application.
type Install struct {
	// Packages come from the distribution's archive, the application's own first.
	Packages []string `json:"packages"`
}

// dconfPackages let the application keep dconf keys and the module load them.
// The computer installs no recommends, so they are named.
var dconfPackages = []string{"dconf-cli", "dconf-gsettings-backend", "dbus-daemon"}

// aptPackages are the packages that the module asks for.
func (m *Manifest) aptPackages() []string {
	packages := slices.Clone(m.Install.Packages)
	for _, name := range dconfPackages {
		if len(m.DconfGroups) > 0 && !slices.Contains(packages, name) {
			packages = append(packages, name)
		}
	}
	return packages
}
