package bundle

import "rea/evidence"

// Layout returns what the seed has beyond its files' bytes, by name, for a capture that starts on it.
func (s SeedRecord) Layout() map[string]evidence.Entry {
	layout := map[string]evidence.Entry{}
	for _, name := range s.Folders {
		layout[name] = evidence.Entry{Type: evidence.TypeDirectory, Mode: 0o755}
	}
	return layout
}
