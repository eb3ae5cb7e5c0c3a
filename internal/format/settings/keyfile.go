package settings

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/keyfile"
	"rea/internal/parse/sniff"
	"rea/internal/parse/textfile"
)

// Keyfile is an INI file, read as group/key. A key that repeats has its values on lines of their own.
var Keyfile = reading.Format{
	Name:   "keyfile",
	Nature: content.Settings | content.ByLine,
	Unless: content.ByPaths,
	Detect: detectKeyfile,
	Read: func(s *reading.Source, root *content.Node) {
		parsed := s.File.Kept.(*ini)
		addGroups(root, parsed.groups())
		s.File.Defaults = parsed.defaults()
	},
	Editor: reading.Rewriting(writeKeyfile),
}

// StrictKeyfile is an INI file as its view has it: the last value of a key wins, and no header has a comment.
var StrictKeyfile = reading.Format{
	Name:   "keyfile",
	Nature: Keyfile.Nature,
	Detect: func(s *reading.Source) bool { return s.Habits != 0 && s.Sniffed.Format == sniff.Keyfile },
	Read:   func(s *reading.Source, root *content.Node) { addGroups(root, s.Sniffed.Groups) },
	Editor: Keyfile.Editor,
}

var (
	// settingsName is a name that is enough to take a file with no header for settings. A shell's .bashrc is a script.
	settingsName = regexp.MustCompile(`(?i)\.(conf|cfg|ini|cnf|properties|prefs|env)$|^[^.]+rc$`)
	header       = regexp.MustCompile(`^\[(.+?)\]\s*[#;].*$|^\[(.+)\]$`)
	// commentedOut is how a program writes a default: with no space after the mark, unlike a remark.
	commentedOut = regexp.MustCompile(`^[#;]([\w.-]+)[ \t]*=[ \t]*(.*)$`)
	plainKey     = regexp.MustCompile(`^[\pL\pN_./\\@:\[\]-]+$`)
)

// isNote reports whether a file's name says that a person wrote it as text, in which a line that starts with # is no comment.
func isNote(s *reading.Source) bool {
	return s.HasExtension(".txt", ".text", ".md", ".rst", ".csv", ".tsv") && !strings.HasPrefix(s.Name, ".")
}

type place struct{ group, key string }

type ini struct {
	values map[place][]string
	unset  map[place]string
}

func detectKeyfile(s *reading.Source) bool {
	named := settingsName.MatchString(path.Base(s.Name))
	if !s.IsText() || isNote(s) || !named && !strings.Contains(string(s.Sniffed.Text[:min(len(s.Sniffed.Text), 1<<16)]), "[") {
		return false
	}
	parsed := &ini{map[place][]string{}, map[place]string{}}
	var at place
	for _, raw := range textfile.Lines(s.Sniffed.Text) {
		line := strings.TrimSpace(raw)
		key, value, assigns := strings.Cut(line, "=")
		key = strings.TrimSpace(key)
		switch {
		case line == "":
		case line[0] == '#' || line[0] == ';':
			if match := commentedOut.FindStringSubmatch(line); match != nil {
				parsed.unset[place{at.group, match[1]}] = match[2]
			}
		case line[0] == '[' && header.MatchString(line):
			at = place{group: header.ReplaceAllString(line, "$1$2")}
		case assigns && key != "" && (at.group != "" || plainKey.MatchString(key)):
			at.key = key
			parsed.values[at] = append(parsed.values[at], strings.TrimSpace(value))
		case named && at.key != "" && at.group != "" && raw[0] <= ' ': // An indented line goes on with a value.
			parsed.values[at] = append(parsed.values[at], line)
		default:
			return false
		}
	}
	s.File.Kept = parsed
	return named || at.group != ""
}

func (p *ini) groups() keyfile.Groups {
	groups := keyfile.Groups{}
	for at, values := range p.values {
		if groups[at.group] == nil {
			groups[at.group] = map[string]string{}
		}
		groups[at.group][at.key] = strings.Trim(strings.Join(values, "\n"), "\n")
	}
	return groups
}

// defaults returns the commented-out keys of a file that lists its defaults so. One or two are a person's own doing.
func (p *ini) defaults() map[string]string {
	const fewest = 5
	if len(p.unset) < fewest {
		return nil
	}
	defaults := map[string]string{}
	for at, value := range p.unset {
		if p.values[at] == nil {
			defaults[strings.TrimPrefix(content.Spell(at.group, "")+"/"+content.Spell(at.key, ""), "/")] = value
		}
	}
	return defaults
}

func addGroups(root *content.Node, groups keyfile.Groups) {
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

func writeKeyfile(root *content.Node) ([]byte, error) {
	var keys, groups []byte
	appendKey := func(out []byte, key *content.Node) []byte {
		for value := range strings.SplitSeq(key.Text, "\n") {
			out = fmt.Appendf(out, "%s = %s\n", key.Name, value)
		}
		return out
	}
	for _, node := range root.Children {
		if !node.Is(content.Group) {
			keys = appendKey(keys, node)
			continue
		}
		groups = fmt.Appendf(groups, "\n[%s]\n", node.Name)
		for _, key := range node.Children {
			groups = appendKey(groups, key)
		}
	}
	return append(keys, groups...), nil
}
