package settings

import (
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/dconf"
	"rea/internal/parse/textfile"
)

// settings words changes to keys as the text that each is to have. No text unsets a key.
func settings(ops []content.Op) (changes []content.Op, err error) {
	for _, op := range ops {
		var leaves func(at content.Trail, keep bool)
		leaves = func(at content.Trail, keep bool) {
			if node := at.Last(); node.Text != "" {
				changes = append(changes, content.Op{Verb: content.Set, At: at, Text: map[bool]string{true: node.Text}[keep]})
			}
			for _, c := range at.Last().Children {
				leaves(at.To(c), keep)
			}
		}
		switch op.Verb {
		case content.Set:
			changes = append(changes, op)
		case content.Remove:
			leaves(op.At, false)
		case content.Restore:
			leaves(op.Other, true)
		default:
			return nil, content.ErrUnsupported
		}
	}
	return changes, nil
}

func applyKeyfile(text []byte, ops []content.Op) (string, error) {
	changes, err := settings(ops)
	lines := textfile.Lines(text)
	for _, c := range changes {
		group := ""
		if len(c.At) > 2 {
			group = c.At[1].Name
		}
		lines = withKey(lines, group, c.At.Last().Name, c.Text)
	}
	return reading.JoinLines(lines, text), err
}

func withKey(lines []string, group, key, value string) []string {
	var kept []string
	current, place := "", -1
	if group == "" {
		place = 0
	}
	setting := key + "=" + value
	for _, line := range lines {
		trimmed := strings.TrimSpace(line)
		name, old, _ := strings.Cut(line, "=")
		if strings.HasPrefix(trimmed, "[") && strings.HasSuffix(trimmed, "]") {
			if current = trimmed[1 : len(trimmed)-1]; current == group {
				place = len(kept) + 1
			}
		} else if current == group && strings.TrimSpace(name) == key {
			place, setting = len(kept), strings.TrimSuffix(line, strings.TrimLeft(old, " \t"))+value
			continue
		}
		kept = append(kept, line)
	}
	switch {
	case value == "":
		return kept
	case place < 0:
		return append(kept, "["+group+"]", setting)
	}
	return slices.Insert(kept, place, setting)
}

func applyDconf(f *content.File, ops []content.Op) ([]byte, error) {
	keys, err := dconf.Read(f.Data)
	if err != nil {
		return nil, err
	}
	changes, err := settings(ops)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		var key strings.Builder
		for _, step := range c.At[1:] {
			key.WriteString("/" + step.Name)
		}
		if keys[key.String()] = c.Text; c.Text == "" {
			delete(keys, key.String())
		}
	}
	return dconf.Write(keys)
}
