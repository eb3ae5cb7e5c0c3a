package builder

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// mostResultBytes is about what an agent can use of one result. It pays for each line again at every later turn.
const mostResultBytes = 12_000

// A cut says how much is kept of each text, and of each list or object.
type cut struct{ characters, items int }

// cuts go from one that nearly every result passes whole to one that leaves little.
var cuts = []cut{{2000, 200}, {400, 40}, {160, 12}, {80, 4}}

// fit shortens a result until it is small enough. It gives up the list of changed files before all else,
// and marks each place where something is left out. It reports whether it shortened anything.
func fit(fields map[string]any) (map[string]any, bool) {
	fitted := fields
	for _, others := range cuts {
		for _, files := range cuts {
			if fitted = others.object(fields, files, true); size(fitted) <= mostResultBytes {
				return fitted, !reflect.DeepEqual(fitted, fields)
			}
		}
	}
	return fitted, true
}

func size(value any) int {
	text, _ := json.Marshal(value) // It was read from JSON.
	return len(text)
}

// object leaves the texts at the top of a result whole: they are paths, ids and advice.
func (c cut) object(fields map[string]any, forFiles cut, top bool) map[string]any {
	const fewestFields = 24 // More than any of our own objects has, so only tables lose entries.
	names, kept := slices.Sorted(maps.Keys(fields)), map[string]any{}
	if most := max(c.items, fewestFields); len(names) > most && !top {
		names, kept["…"] = names[:most], leftOut(len(names)-most, "fields")
	}
	for _, name := range names {
		_, isText := fields[name].(string)
		switch {
		case isText && top:
			kept[name] = fields[name]
		case name == "files" && forFiles.items < c.items:
			kept[name] = forFiles.value(fields[name], forFiles)
		default:
			kept[name] = c.value(fields[name], forFiles)
		}
	}
	return kept
}

func (c cut) value(value any, forFiles cut) any {
	switch value := value.(type) {
	case string:
		return shorten(value, c.characters)
	case map[string]any:
		return c.object(value, forFiles, false)
	case []any:
		kept := []any{}
		for _, item := range value[:min(len(value), c.items)] {
			kept = append(kept, c.value(item, forFiles))
		}
		if len(value) > c.items {
			kept = append(kept, leftOut(len(value)-c.items, "items"))
		}
		return kept
	}
	return value
}

// shorten leaves out the middle of a long text.
func shorten(text string, characters int) string {
	runes := []rune(text)
	if len(runes) <= characters {
		return text
	}
	return string(runes[:characters*3/4]) + leftOut(len(runes)-characters, "characters") + string(runes[len(runes)-characters/4:])
}

func leftOut(count int, what string) string { return fmt.Sprintf("[… %d more %s]", count, what) }
