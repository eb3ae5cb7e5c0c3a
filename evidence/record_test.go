package evidence

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"rea/internal/testkit/testenv"
)

func TestCanonicalFormIsJavaScripts(t *testing.T) {
	for input, want := range map[string]string{
		`{ "b": [1.0, true, null], "a": {} }`:                           `{"a":{},"b":[1,true,null]}`,
		`[333333333.33333329, 1E30, 4.50, 2e-3, 1e-27, -0, 1e21, 1e-7]`: `[333333333.3333333,1e+30,4.5,0.002,1e-27,0,1e+21,1e-7]`,
		`"\u20ac<\u2028\u000F\u000aA\"\\\/\u007f"`:                      "\"€<\u2028\\u000f\\nA\\\"\\\\/\x7f\"",
		`{"\ufb33":1,"\ud83d\ude00":2,"\u00f6":3,"1":4,"\r":5,"":6}`:    "{\"\":6,\"\\r\":5,\"1\":4,\"ö\":3,\"😀\":2,\"\ufb33\":1}",
	} {
		var tree any
		if err := decodeTree([]byte(input), &tree); err != nil {
			t.Fatal(err)
		}
		if got := string(appendCanonical(nil, tree)); got != want {
			t.Errorf("%s\n got %s\nwant %s", input, got, want)
		}
	}
}

func TestARecordKeepsItsIDHoweverItIsSpelled(t *testing.T) {
	result := map[string]any{"text": "<é>", "limitations": []string{"one"}}
	record := testenv.Must(NewRecord("export-desktop-application", nil, result, "ev_other"))
	text := testenv.Must(json.MarshalIndent(record, "", "\t"))
	got, err := ParseRecord(text)
	if err != nil || got.ID != record.ID || got.PredicateType != "rea.desktop-application-export" ||
		!slices.Equal(got.Limitations, []string{"one"}) || !slices.Equal(got.Links, []string{"ev_other"}) {
		t.Fatalf("got %+v, %v", got, err)
	}
	for _, edit := range [][2]string{{"é", "e"}, {`"subject"`, `"extra": 1, "subject"`}} {
		if _, err := ParseRecord([]byte(strings.Replace(string(text), edit[0], edit[1], 1))); err == nil {
			t.Errorf("a record with %s for %s was accepted", edit[1], edit[0])
		}
	}
}
