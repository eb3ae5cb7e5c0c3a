package pointer

import (
	"strings"
	"testing"
)

// What pointers mean is pinned by the vectors in export/check, for Go and Python at once.

func FuzzSelector(f *testing.F) {
	for _, seed := range []string{"[name=p][@xid=6]", "[>a/b@c==]", "[>text()=]", "[]", "[a=b][", "[>/=]"} {
		f.Add(seed)
	}
	element := map[string]any{"name": "p", "attributes": map[string]any{"xid": "6"}, "children": []any{"x"}}
	f.Fuzz(func(t *testing.T, text string) {
		selector, ok := ParseSelector(text)
		if !ok {
			return
		}
		var again strings.Builder
		for _, c := range selector {
			again.WriteString("[" + c.key + "=" + c.value + "]")
		}
		if again.String() != text {
			t.Fatalf("%q was read as %q", text, again.String())
		}
		for _, inXML := range []bool{true, false} {
			if matched := selector.Filter([]any{"x", nil, 1.0, element}, inXML); len(matched) > 1 {
				t.Fatalf("%q matches what is not an object: %v", text, matched)
			}
		}
	})
}

func TestIsTimestamp(t *testing.T) {
	for text, want := range map[string]bool{
		"2025-11-24T08:00":             true,
		"2025-11-24T08:00:00.123+0100": true,
		"20251124T080000Z":             true,
		"Mon Nov 24 08:00:00 2025\n":   true,
		"2025-11-24":                   false,
		"08:00:00":                     false,
		"at 2025-11-24T08:00:00Z":      false,
	} {
		if IsTimestamp(text) != want {
			t.Errorf("IsTimestamp(%q) = %v", text, !want)
		}
	}
}
