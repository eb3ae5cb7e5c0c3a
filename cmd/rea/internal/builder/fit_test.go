package builder

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"rea/internal/testkit/testenv"
)

func TestALargeResultKeepsItsChecksAndItsAdvice(t *testing.T) {
	setting := map[string]any{"pointer": "item[x]", "after": strings.Repeat("é", 32000)}
	file := map[string]any{"file": ".config/app.xcu", "values": slices.Repeat([]any{setting}, 3)}
	wanted, next := strings.Repeat("A long paragraph. ", 60), strings.Repeat("Then go on. ", 200)
	result := map[string]any{"next": next, "draft": map[string]any{
		"files": slices.Repeat([]any{file}, 60), "task": map[string]any{"checks": []any{map[string]any{"value": wanted}}},
	}}
	fitted, shortened := fit(result)
	text := string(testenv.Must(json.Marshal(fitted)))
	if !shortened || len(text) > mostResultBytes || !strings.Contains(text, wanted) || fitted["next"] != next || !strings.Contains(text, "more items]") {
		t.Errorf("in %d bytes: %s", len(text), text)
	}
	if _, shortened := fit(map[string]any{"files": []any{"a"}, "empty": []any{}, "none": nil}); shortened {
		t.Error("a small result was shortened")
	}
}
