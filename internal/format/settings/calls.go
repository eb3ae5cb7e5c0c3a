package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
)

// Calls is a script that does nothing but set preferences, as in user_pref("a.b", 1);. That reads as a/b.
var Calls = reading.Format{
	Name:   "preferences",
	Nature: content.Settings | content.ByLine,
	Unless: content.AsLines,
	Detect: detectCalls,
	Read:   readCalls,
	Editor: reading.Rewriting(writeCalls),
}

var (
	call   = regexp.MustCompile(`^\w*[pP]ref\(\s*"((?:[^"\\]|\\.)*)"\s*,\s*(.*?)\s*\)\s*;\s*(?://.*)?$`)
	remark = regexp.MustCompile(`^(?:$|//|#|/\*|\*)`)
)

func detectCalls(s *reading.Source) bool {
	if !s.IsText() || !s.HasExtension(".js", ".cfg") {
		return false
	}
	values := map[string]string{}
	for line := range bytes.Lines(s.Sniffed.Text) {
		line = bytes.TrimSpace(line)
		if match := call.FindSubmatch(line); match != nil {
			values[string(match[1])] = string(match[2])
		} else if !remark.Match(line) {
			return false
		}
	}
	s.File.Kept = values
	return len(values) > 0
}

func readCalls(s *reading.Source, root *content.Node) {
	values := s.File.Kept.(map[string]string)
	keys := slices.SortedFunc(maps.Keys(values), func(a, b string) int { return slices.Compare(strings.Split(a, "."), strings.Split(b, ".")) })
	for _, key := range keys {
		if strings.Count(key, ".") > limit.XMLDepth {
			s.Fail(limit.CannotGrade("a key has more than %d parts", limit.XMLDepth))
			return
		}
		var value any
		if json.Unmarshal([]byte(values[key]), &value) != nil {
			value = values[key]
		}
		if value == "" {
			continue
		}
		node := root
		for step := range strings.SplitSeq(key, ".") {
			node = node.Within(step)
		}
		node.Traits = 0
		s.Fill(node, value)
	}
}

func writeCalls(root *content.Node) (out []byte, _ error) {
	eachKey(root, nil, func(steps []string, key *content.Node) {
		value, _ := json.Marshal(reading.Data(&content.Node{Name: key.Name, Text: key.Text, Type: key.Type})) // A scalar always encodes.
		out = fmt.Appendf(out, "user_pref(\"%s\", %s);\n", strings.Join(steps, "."), value)
	})
	return out, nil
}
