// Package settings reads files of keys and values, each by its syntax.
package settings

import (
	"maps"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/dconf"
	"rea/internal/parse/sniff"
)

// Dconf is the database of GSettings, read as org/gnome/app/key.
var Dconf = reading.Format{
	Name:   "dconf",
	Nature: content.Settings,
	Detect: reading.SniffedAtTop(sniff.Dconf),
	Read:   func(s *reading.Source, root *content.Node) { s.Fail(readDconf(root, s.Data)) },
	Editor: content.Editor{Apply: reading.Rewriting(writeDconf).Apply},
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

func writeDconf(root *content.Node) ([]byte, error) {
	keys := dconf.Keys{}
	eachKey(root, nil, func(steps []string, key *content.Node) { keys["/"+strings.Join(steps, "/")] = key.Text })
	return dconf.Write(keys)
}

// eachKey visits each node that has a text, with the names that lead to it.
func eachKey(parent *content.Node, above []string, visit func(steps []string, key *content.Node)) {
	for _, node := range parent.Children {
		steps := append(slices.Clip(above), node.Name)
		if node.Text != "" {
			visit(steps, node)
		}
		eachKey(node, steps, visit)
	}
}
