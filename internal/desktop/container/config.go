// Package container runs one application on a screen of its own inside a container, which is
// already the sandbox and seldom allows bubblewrap's namespaces.
//
// Providers differ in whether an entrypoint runs and in what outlives a command. So whoever first
// needs the desktop starts it, as a process of its own, and everyone asks that process how it is.
package container

import (
	"encoding/json"
	"os"
	"time"

	"rea/internal/desktop/sandbox"
	"rea/internal/fault"
)

const (
	// Version is that of the configuration that we write.
	Version = 1
	// StartLimit is how long the screen and the application get to start.
	StartLimit = 3 * time.Minute

	configFile = "/etc/rea/desktop.json"
	stateDir   = "/tmp/rea-desktop"
	socketFile = stateDir + "/socket"
	runtimeDir = stateDir + "/run"
)

// Config is what an image says of its desktop.
type Config struct {
	Version     int      `json:"format_version"`
	Argv        []string `json:"argv"`
	WindowClass string   `json:"window_class"`
	// Withheld gives, for each such file of the home, the variable that holds it in base64.
	Withheld map[string]string `json:"withheld,omitempty"`
}

// Packages are what the desktop needs of Debian or Ubuntu.
func Packages() []string {
	return []string{sandbox.Xvfb.Package, sandbox.Openbox.Package, sandbox.DBus.Package, "fonts-dejavu-core"}
}

func readConfig() (config Config, err error) {
	data, err := os.ReadFile(configFile)
	if err != nil {
		return config, fault.Unavailable("this is not the container of a Harbor task: %w", err).
			WithHint("`rea serve BUNDLE` runs a computer on this machine")
	}
	switch err := json.Unmarshal(data, &config); {
	case err != nil:
		return config, fault.Invalid("%s: %w", configFile, err)
	case config.Version > Version:
		return config, fault.Invalid("%s is of version %d, and this rea reads up to %d", configFile, config.Version, Version).
			WithHint("use the rea that was exported with the task")
	case len(config.Argv) == 0:
		return config, fault.Invalid("%s names no program", configFile)
	}
	return config, nil
}
