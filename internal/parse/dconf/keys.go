// Package dconf reads and writes dconf's database, a GVDB file of GVariant
// values. Values are text, spelled as the dconf tool prints them.
package dconf

import (
	"path"
	"strings"
)

// File is where a home keeps its database.
const File = ".config/dconf/user"

// Keys holds values by their full path, such as "/org/example/editor/font".
type Keys map[string]string

// Group names the folder of a key as `dconf dump /` does: "org/example/editor",
// or "/" for a key at the top.
func Group(key string) string {
	folder, _ := path.Split(key)
	if folder == "/" {
		return folder
	}
	return strings.Trim(folder, "/")
}

// Groups returns the values by group, then by the key's own name.
func (k Keys) Groups() map[string]map[string]string {
	groups := map[string]map[string]string{}
	for key, value := range k {
		group := Group(key)
		if groups[group] == nil {
			groups[group] = map[string]string{}
		}
		_, name := path.Split(key)
		groups[group][name] = value
	}
	return groups
}

func validKey(key string) bool {
	return strings.HasPrefix(key, "/") && !strings.HasSuffix(key, "/") && !strings.Contains(key, "//")
}
