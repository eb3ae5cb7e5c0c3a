// Package settings reads files of keys and values.
package settings

import (
	"maps"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/dconf"
	"rea/internal/parse/keyfile"
	"rea/internal/parse/sniff"
)

// Keyfile is an INI file, read as group/key.
var Keyfile = reading.Format{
	Name:   content.Keyfile,
	Nature: content.Settings | content.ByLine,
	Detect: reading.SniffedAs(sniff.Keyfile),
	Read:   func(s *reading.Source, root *content.Node) { readKeyfile(root, s.Sniffed.Groups) },
	Editor: content.Editor{
		Apply:   reading.EditText(applyKeyfile),
		Respell: reading.RespellText(func(text []byte) (string, error) { return string(text) + "\n# The end.\n", nil }),
	},
}

// Dconf is the database of GSettings, read as org/gnome/app/key.
var Dconf = reading.Format{
	Name:   content.Dconf,
	Nature: content.Settings,
	Detect: reading.SniffedAtTop(sniff.Dconf),
	Read:   func(s *reading.Source, root *content.Node) { s.Fail(readDconf(root, s.Data)) },
	Editor: content.Editor{Apply: applyDconf},
}

func readKeyfile(root *content.Node, groups keyfile.Groups) {
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		group := root
		if name != "" {
			group = &content.Node{Name: name, Traits: content.Group}
			root.Add(group)
		}
		for _, key := range slices.Sorted(maps.Keys(groups[name])) {
			group.AddText(key, groups[name][key])
		}
	}
}

func readDconf(root *content.Node, data []byte) error {
	keys, err := dconf.Read(data)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		steps := strings.Split(strings.TrimPrefix(key, "/"), "/")
		folder := root
		for _, step := range steps[:len(steps)-1] {
			folder = folder.Within(step)
		}
		folder.AddText(steps[len(steps)-1], keys[key])
	}
	return err
}
