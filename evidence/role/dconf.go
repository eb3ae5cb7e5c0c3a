package role

import (
	"path"
	"slices"
	"strings"

	"rea/evidence"
	"rea/internal/parse/dconf"
)

// toolkitKeys hold the file chooser's place and size, for every application.
const toolkitKeys = "/org/gtk/"

// DconfGroups returns the dconf folders that are the application's, joined with
// more: in order, and none inside another. They are those named after it and,
// where the capture is private or selects the database, any other that changed. A private capture
// also has those of its starting files.
func DconfGroups(c *evidence.Capture, more ...string) []string {
	groups := slices.Clone(more)
	allOurs := c.Host.Private || enclosing(c.SelectedPaths, c.Host.Home+"/"+dconf.File) != ""
	names := slices.Clone(c.Application.Names)
	for _, other := range c.Application.OtherPackages {
		names = append(names, other.Name)
	}
	for key, changed := range dconfKeys(c) {
		if strings.HasPrefix(key, toolkitKeys) {
			continue
		}
		if named := namedGroup(key, names); named != "" {
			groups = append(groups, named)
		} else if folder, _ := path.Split(key); changed && allOurs && folder != "/" {
			groups = append(groups, folder)
		}
	}
	slices.Sort(groups)
	return outermostGroups(groups)
}

func outermostGroups(sorted []string) []string {
	var groups []string
	for _, group := range sorted {
		if len(groups) == 0 || !strings.HasPrefix(group, groups[len(groups)-1]) {
			groups = append(groups, group)
		}
	}
	return groups
}

// dconfKeys returns every key that any kept version of the database holds, and whether it ever changed.
func dconfKeys(c *evidence.Capture) map[string]bool {
	changed := map[string]bool{}
	var before dconf.Keys
	for i, checkpoint := range c.Checkpoints {
		at := slices.IndexFunc(checkpoint.Retained, func(kept evidence.Retained) bool {
			return kept.Path == c.Host.Home+"/"+dconf.File
		})
		if at < 0 {
			continue
		}
		data, _ := c.Content(checkpoint.Retained[at].SHA256) // A version that cannot be read names no group.
		keys, _ := dconf.Read(data)
		for key, value := range keys {
			changed[key] = changed[key] || (i > 0 || c.Host.Private) && before[key] != value
		}
		for key, value := range before {
			changed[key] = changed[key] || keys[key] != value
		}
		before = keys
	}
	return changed
}

// namedGroup returns the start of key up to the first folder that has one of the names, or "".
func namedGroup(key string, names []string) string {
	folders := strings.Split(key, "/")
	// The first folder is a domain's, such as "org" or "apps".
	for i := 2; i < len(folders)-1; i++ {
		if slices.ContainsFunc(names, func(name string) bool { return sameName(name, folders[i]) }) {
			return strings.Join(folders[:i+1], "/") + "/"
		}
	}
	return ""
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

func sameName(a, b string) bool {
	return strings.EqualFold(separators.Replace(a), separators.Replace(b))
}
