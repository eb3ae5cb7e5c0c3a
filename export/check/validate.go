package check

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"rea/internal/content"
	"rea/internal/parse/jsonfile"
)

const (
	maxChecks     = 32
	maxAnswers    = 100
	maxNameLength = 63
	maxIDLength   = 64
)

var (
	taskName     = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	reservedName = regexp.MustCompile(`^(smoke|[0-9]+|con|prn|aux|nul|(com|lpt)[1-9])$`)
)

// Validate reports the first way in which the task breaks the rules of the
// format. [Parse] and [NewGrader] call it.
func (t Task) Validate() error {
	if err := t.validate(); err != nil {
		return asProblem(err).fault("task " + quote(t.Name))
	}
	return nil
}

func (t Task) validate() error {
	switch {
	case !taskName.MatchString(t.Name) || len(t.Name) > maxNameLength:
		return invalid("name", "must be lower-case words joined by hyphens, of up to %d characters, not %s", maxNameLength, quote(t.Name)).
			hint(`for example "move-delivery"`)
	case reservedName.MatchString(t.Name):
		return invalid("name", "cannot be %s: smoke, numbers and Windows device names are reserved", quote(t.Name))
	case strings.TrimSpace(t.Prompt) == "":
		return invalid("prompt", "is missing or blank").hint("write what the agent is asked to do")
	case len(t.Checks) == 0 && !t.WantsReply():
		return invalid("checks", "must list at least one check").hint("`rea describe CAPTURE` drafts them")
	}
	if err := firstOf(t.validateReply(), validateChecks(t.withIDs().Checks)); err != nil {
		return err
	}
	return t.validateReaders()
}

func validateChecks(checks []Check) error {
	capped, ids := 0, map[string]bool{}
	for i, c := range checks {
		if err := c.validate(); err != nil {
			return under(index("checks", i), err)
		}
		if ids[c.ID] {
			return invalid(index("checks", i)+".id", "%s names an earlier check too", quote(c.ID))
		}
		ids[c.ID] = true
		capped += count(!kinds[c.Kind].uncapped)
	}
	if capped > maxChecks {
		return invalid("checks", "has %d checks on views, and the most is %d", capped, maxChecks).
			hint("checks on content have no such limit; see docs/content.md")
	}
	return nil
}

func (c Check) validate() error {
	outline := c
	if len(c.Fields) > 0 {
		outline.Fields = map[string]Text{".": {}} // Only the keys are wanted, and this may hold a whole sheet.
	}
	spelled, err := jsonfile.Compact(outline)
	if err != nil {
		return invalid("", "cannot be written as JSON: %v", err)
	}
	object, _ := valueOf(spelled).(map[string]any)
	if err := validateKeys(object); err != nil {
		return err
	}
	if utf8.RuneCountInString(c.ID) > maxIDLength {
		return invalid("id", "is longer than %d characters", maxIDLength)
	}
	if _, err := content.ParseFacets(c.Facets); err != nil {
		return invalid("facets", "%v", err)
	}
	k := kinds[c.Kind]
	if c.File != "" || !k.fileOptional {
		if err := validateFile(c.File); err != nil {
			return under("file", err)
		}
	}
	if k.validate == nil {
		return nil
	}
	return k.validate(c)
}

// notEmpty are the keys whose empty value a Check cannot tell from their absence.
var notEmpty = []string{"id", "reader", "matches", "text_attribute", "where", "any_of", "min", "max", "mode", "target"}

// validateKeys checks a check's kind, and that each key belongs to it.
func validateKeys(object map[string]any) error {
	name, _ := object["kind"].(string)
	k, ok := kinds[name]
	switch names := slices.Sorted(maps.Keys(kinds)); {
	case name == "screen_judge":
		return invalid("kind", `"screen_judge" is not supported: no check here is judged by a model`).
			hint("check the file or the dconf key in which the application keeps the result")
	case object["kind"] == nil || object["kind"] == "":
		return missingKind(object, names)
	case !ok:
		return invalid("kind", "%s is not a kind of check", show(object["kind"])).suggest(name, names)
	}
	allowed := append([]string{"id", "kind", "file", "part"}, k.fields...)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(allowed, key) {
			return invalid(key, "is not a key of %s", name).suggest(key, allowed)
		}
		if spelled := show(object[key]); slices.Contains(notEmpty, key) && (spelled == `""` || spelled == "{}" || spelled == "[]") {
			return invalid(key, "is empty").hint("fill it in, or leave it out")
		}
	}
	return nil
}

func missingKind(object map[string]any, names []string) error {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if name, _ := object[key].(string); key != "id" && slices.Contains(names, name) {
			return invalid(key, "is not a known key").hint(`did you mean "kind"?`)
		}
	}
	return invalid("kind", "is missing").suggest("", names)
}

func validateFile(name string) error {
	switch {
	case name == "":
		return invalid("", "is missing").hint(`name a file relative to the home, such as "Documents/memo.odt"`)
	case !fs.ValidPath(name) || name == "." || strings.HasPrefix(name, "~/") || strings.ContainsRune(name, 0):
		return invalid("", "%s must be relative to the home, with no empty, . or .. part", quote(name)).
			hint(`for example "Documents/memo.odt"`)
	}
	return nil
}

// count returns how many of the conditions hold.
func count(conditions ...bool) int {
	n := 0
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
