package check

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/internal/testkit/testenv"
)

// beyondSchema are the refusals of Parse that a JSON Schema cannot express.
var beyondSchema = []string{
	"names an earlier", "is used by no check", "any of the task's readers", "the file of its reader",
	"cannot read a reader's", "repeats nothing", "every text contains", "is no answer", "has no number", "needs value or any_of", "differs from min",
}

// oddValues are tried in the place of each value of a valid task.
const oddValues = `[null, true, 0, -1, 1.5, 301, "", " ", "x", "*", "/x", "a/../b", "a\nb", "[a=b]", "smoke",
	[], ["x"], ["x", "x"], [""], [1], {}, {"x": 1}]`

func loadSchema(t *testing.T) *jsonschema.Resolved {
	var schema jsonschema.Schema
	if err := json.Unmarshal(testenv.Must(os.ReadFile("task.schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	return testenv.Must(schema.Resolve(nil))
}

func TestSchemaHasEachKindWithItsFields(t *testing.T) {
	described := map[string][]string{}
	for _, definition := range loadSchema(t).Schema().Defs {
		if kind := definition.Properties["kind"]; kind != nil {
			for _, name := range kind.Enum {
				described[name.(string)] = slices.Sorted(maps.Keys(definition.Properties))
			}
		}
	}
	for name, k := range kinds {
		want := slices.Sorted(slices.Values(append([]string{"id", "kind", "file", "part"}, k.fields...)))
		if !slices.Equal(described[name], want) {
			t.Errorf("the schema gives %s the keys %v, want %v", name, described[name], want)
		}
	}
	if len(described) != len(kinds) {
		t.Errorf("the schema has %d kinds, want %d", len(described), len(kinds))
	}
}

func TestSchemaAndParseAgree(t *testing.T) {
	schema := loadSchema(t)
	agree := func(task any) {
		text := testenv.Must(json.Marshal(task))
		_, parsed := Parse(text)
		if parsed != nil && slices.ContainsFunc(beyondSchema, func(s string) bool { return strings.Contains(parsed.Error(), s) }) {
			return
		}
		if validated := schema.Validate(task); (parsed == nil) != (validated == nil) {
			t.Fatalf("%s\n Parse: %v\nschema: %v", text, parsed, validated)
		}
	}
	withReader := valueOf([]byte(readerTask)).(map[string]any)
	vary(withReader, func() { agree(withReader) })
	vary(members[map[string]any](withReader["readers"])[0], func() { agree(withReader) })

	shapes := map[string]bool{}
	for _, group := range loadVectors(t) {
		for _, c := range group.Cases {
			object := valueOf(c.Check).(map[string]any)
			task := map[string]any{"name": "a", "prompt": "p", "checks": []any{object}}
			agree(task)
			if shape := object["kind"].(string) + strings.Join(slices.Sorted(maps.Keys(object)), " "); !shapes[shape] {
				shapes[shape] = true
				vary(object, func() { agree(task) })
			}
		}
	}
	for _, n := range []int{maxChecks, maxChecks + 1} {
		one := valueOf([]byte(`{"kind": "file_present", "file": "f"}`))
		agree(map[string]any{"name": "a", "prompt": "p", "checks": slices.Repeat([]any{one}, n)})
	}
}

// vary calls try with each of the object's keys left out or set to each odd
// value, and with some keys added.
func vary(object map[string]any, try func()) {
	original, odd := maps.Clone(object), valueOf([]byte(oddValues)).([]any)
	for _, key := range append(slices.Sorted(maps.Keys(original)), "id", "tolerance", "at_most", "timeout_s") {
		for _, value := range odd {
			object[key] = value
			try()
		}
		delete(object, key)
		try()
		maps.Copy(object, original)
	}
}
