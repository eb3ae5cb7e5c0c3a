// Package desktopentry reads application launchers, as the freedesktop.org
// Desktop Entry Specification defines them.
package desktopentry

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rea/internal/fault"
	"rea/internal/parse/textfile"
)

const mainGroup = "[Desktop Entry]"

// Entry is a launcher.
type Entry struct {
	// ID is the entry's id without ".desktop", and File is where it was found.
	ID, File string

	Name, Icon, StartupWMClass string
	Exec                       string
	// Folder is the working directory that it asks for, or "".
	Folder string
	// Terminal is set for a program that runs in a terminal.
	Terminal bool

	words []word
}

// Parse reads a launcher in any encoding that an editor may have saved it in.
func Parse(data []byte) (*Entry, error) {
	text, _, ok := textfile.Decode(data)
	if !ok {
		// Old entries hold Latin-1 in their translations, which we do not read.
		text = []byte(strings.ToValidUTF8(string(data), "\uFFFD"))
	}
	keys, err := mainKeys(textfile.Split(text))
	if err != nil {
		return nil, err
	}
	if kind, ok := keys["Type"]; ok && kind.value != "Application" {
		return nil, fmt.Errorf("line %d: its Type is %q, not Application", kind.line, kind.value)
	}
	exec, ok := keys["Exec"]
	if !ok {
		return nil, noExec(keys)
	}
	e := &Entry{
		Name: keys["Name"].value, Icon: keys["Icon"].value, StartupWMClass: keys["StartupWMClass"].value,
		Exec: exec.value, Folder: keys["Path"].value, Terminal: strings.EqualFold(keys["Terminal"].value, "true") || keys["Terminal"].value == "1",
	}
	if e.words, err = splitExec(exec.value); err != nil {
		return nil, fmt.Errorf("line %d: Exec %w", exec.line, err)
	}
	return e, nil
}

func noExec(keys map[string]key) error {
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		if meant := fault.Suggest(name, []string{"Exec"}); meant != "" {
			return fmt.Errorf("line %d: it has %q and no Exec; %s", keys[name].line, name, meant)
		}
	}
	return errors.New("it has no Exec line under " + mainGroup)
}

type key struct {
	value string
	line  int
}

func mainKeys(lines []string) (map[string]key, error) {
	keys := map[string]key{}
	group := ""
	for i, line := range lines {
		line = strings.Trim(line, " \t")
		name, value, isKey := strings.Cut(line, "=")
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[' && strings.HasSuffix(line, "]"):
			if meant := fault.Suggest(line, []string{mainGroup}); group == "" && line != mainGroup && meant != "" {
				return nil, fmt.Errorf("line %d: the first group is %s; %s", i+1, line, meant)
			}
			group = line
		case !isKey:
			return nil, fmt.Errorf("line %d: %.60q is not a group, a key or a comment", i+1, line)
		case group == mainGroup:
			keys[strings.TrimRight(name, " \t")] = key{unescape.Replace(strings.TrimLeft(value, " \t")), i + 1}
		}
	}
	return keys, nil
}

var unescape = strings.NewReplacer(`\s`, " ", `\n`, "\n", `\t`, "\t", `\r`, "\r", `\\`, `\`)
