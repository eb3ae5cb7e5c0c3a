package templates

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// lineLength is ruff's, from pyproject.toml.
const lineLength = 110

// thirdParty lists the packages that a bundle's Python can count on beyond the standard library.
var thirdParty = []string{"agentenv_protocol", "httpx", "pydantic"}

// imports merges import statements. Each key is a whole statement, or the
// "from x import" that its names follow.
type imports map[string][]string

func (all imports) add(statement string) {
	head, names, isFrom := strings.Cut(statement, " import ")
	// A statement with a comment, such as "type: ignore", stays whole.
	if !isFrom || strings.Contains(statement, "#") {
		all[statement] = nil
		return
	}
	head += " import"
	for name := range strings.SplitSeq(strings.Trim(names, "()"), ",") {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(all[head], name) {
			all[head] = append(all[head], name)
		}
	}
}

// String lays the statements out as ruff's isort rules do.
func (all imports) String() string {
	var sections [3][]string
	for _, head := range slices.SortedFunc(maps.Keys(all), compareHeads) {
		section := 1
		if root, _, _ := strings.Cut(strings.Fields(head)[1], "."); root == "__future__" {
			section = 0
		} else if slices.Contains(thirdParty, root) {
			section = 2
		}
		sections[section] = append(sections[section], statement(head, all[head]))
	}
	return join("\n\n", join("\n", sections[0]...), join("\n", sections[1]...), join("\n", sections[2]...))
}

// compareHeads puts every "import" before every "from".
func compareHeads(a, b string) int {
	return cmp.Or(cmp.Compare(b[0], a[0]), cmp.Compare(strings.ToLower(a), strings.ToLower(b)))
}

func statement(head string, names []string) string {
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(nameRank(a), nameRank(b)), cmp.Compare(strings.ToLower(a), strings.ToLower(b)))
	})
	if line := join(" ", head, strings.Join(names, ", ")); len(line) <= lineLength || len(names) == 0 {
		return line
	}
	return head + " (\n    " + strings.Join(names, ",\n    ") + ",\n)"
}

// nameRank puts constants before classes, and classes before the rest.
func nameRank(name string) int {
	switch {
	case len(name) > 1 && name == strings.ToUpper(name):
		return 0
	case name[0] >= 'A' && name[0] <= 'Z':
		return 1
	}
	return 2
}
