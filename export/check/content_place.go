package check

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"rea/internal/content"
	"rea/internal/parse/jsonfile"
)

// A Place picks things in a file's content.
type Place struct {
	// In picks the things to look in. It is nil for the whole file.
	In *Place `json:"in,omitempty"`
	// At is a path, such as "sheet[Budget]/B2" or "contacts/record".
	At string `json:"at"`
	// Where keeps the things whose fields, named by paths, have these texts.
	// The field "." is a thing's own text, and an absent field is "".
	Where map[string]Text `json:"where,omitempty"`
	// Nth keeps one of those, counting from 1.
	Nth int `json:"nth,omitempty"`
	// Fields, in an exception to unchanged, narrows it to these fields.
	Fields []string `json:"fields,omitempty"`
}

var (
	// viewFields are the keys that choose a check's [contentView].
	viewFields  = []string{"facets", "rows"}
	placeFields = append([]string{"named", "in", "at", "where", "nth"}, viewFields...)
)

// Place returns the place that a check on content looks at.
func (c Check) Place() Place {
	p := Place{In: c.In, At: c.At, Nth: c.Nth}
	if c.Where != nil {
		p.Where = make(map[string]Text, len(c.Where))
	}
	for name, raw := range c.Where {
		var wanted Text
		_ = wanted.UnmarshalJSON(raw) // validatePlace has reported any fault.
		p.Where[name] = wanted
	}
	return p
}

// WithPlace returns the check, looking at another place.
func (c Check) WithPlace(p Place) Check {
	c.In, c.At, c.Nth, c.Where = p.In, p.At, p.Nth, nil
	if len(p.Where) > 0 {
		c.Where = make(map[string]json.RawMessage, len(p.Where))
	}
	for name, wanted := range p.Where {
		c.Where[name], _ = wanted.MarshalJSON() // Strings always marshal.
	}
	return c
}

// Wanted returns the text that the check asks of the thing itself, or false if it asks for none.
func (c Check) Wanted() (Text, bool) {
	return c.wantedText(), c.Value != nil || c.AnyOf != nil || c.Matches != "" || c.At != "" && c.Min+c.Max != ""
}

// WithWanted returns the check, asking for another text.
func (c Check) WithWanted(wanted Text) Check {
	c.Value, c.AnyOf, c.Matches, c.IgnoreCase = nil, nil, wanted.Matches, wanted.IgnoreCase
	c.Min, c.Max, c.Tolerance = wanted.Min, wanted.Max, nil
	if wanted.Tolerance != 0 {
		c.Tolerance = &wanted.Tolerance
	}
	for _, spelling := range wanted.AnyOf {
		raw, _ := jsonfile.Compact(spelling)
		c.AnyOf = append(c.AnyOf, raw)
	}
	if wanted.AnyOf == nil && wanted.Matches == "" && !wanted.isRange() {
		c.Value, _ = jsonfile.Compact(wanted.Value)
	}
	return c
}

func (c Check) validatePlace() error {
	for _, name := range sortedKeys(c.Where) {
		if err := new(Text).UnmarshalJSON(c.Where[name]); err != nil {
			return under("where."+name, err)
		}
	}
	return c.Place().validate()
}

func (p Place) validate() error {
	switch {
	case p.At == "":
		return invalid("at", "is missing").hint("`rea describe CAPTURE` shows the paths of what changed")
	case p.Nth < 0:
		return invalid("nth", "counts from 1")
	case p.In != nil && p.In.Fields != nil:
		return invalid("in.fields", "belongs only to an exception")
	case p.In != nil:
		if err := p.In.validate(); err != nil {
			return under("in", err)
		}
	}
	return firstOf(validatePaths("at", p.At), validatePaths("where", sortedKeys(p.Where)...), validatePaths("fields", p.Fields...))
}

func validatePaths(key string, paths ...string) error {
	for _, path := range paths {
		if _, err := content.ParsePath(path); err != nil {
			return invalid(key, "%s %v", quote(path), err).hint(`write \[ for a bracket that is a part of a name`)
		}
	}
	return nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// String words the place: `record where name is "Ana"`.
func (p Place) String() string {
	words := p.At
	if p.Nth > 0 {
		words += fmt.Sprintf(" number %d", p.Nth)
	}
	if len(p.Where) > 0 {
		words += " where " + describeFields(p.Where, "is")
	}
	if p.In != nil {
		words += " (in " + p.In.String() + ")"
	}
	return words
}

func describeFields(fields map[string]Text, verb string) string {
	return listed(wordFirst(sortedKeys(fields), func(name string) string { return fieldName(name) + " " + verb + " " + fields[name].String() }))
}

func fieldName(path string) string {
	if path == "." {
		return "the text"
	}
	return path
}

// facets are those that the place's paths lead into.
func (p Place) facets() (facets content.Facets) {
	if p.In != nil {
		facets = p.In.facets()
	}
	for _, path := range slices.Concat([]string{p.At}, sortedKeys(p.Where), p.Fields) {
		facets |= content.FacetsOf(path)
	}
	return facets
}
