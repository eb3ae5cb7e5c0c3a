package capture

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rea/internal/parse/dconf"
)

// schemaDefaults reads the defaults of every installed GSettings schema, once.
var schemaDefaults = sync.OnceValue(func() dconf.Keys {
	defaults := dconf.Keys{}
	folders := filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))
	for _, folder := range slices.Backward(folders) { // The first folder wins.
		if compiled, err := os.ReadFile(filepath.Join(folder, dconf.SchemaFile)); err == nil {
			maps.Copy(defaults, dconf.Defaults(compiled))
		}
	}
	return defaults
})

// withDefaultsNear adds the defaults of the keys that share a written key's first
// three folders, which name its application, as /org/example/pad/ does.
func withDefaultsNear(known map[string]string, written string) map[string]string {
	steps := strings.SplitAfter(written, "/")
	folder := strings.Join(steps[:min(4, len(steps)-1)], "")
	all := maps.Clone(known) // A record that is being written may still hold the old map.
	for key, text := range schemaDefaults() {
		if strings.HasPrefix(key, folder) {
			if all == nil {
				all = map[string]string{}
			}
			all[key] = text
		}
	}
	return all
}
