package keyfile

import (
	"reflect"
	"testing"
	"unicode/utf8"

	"rea/internal/testkit/gradertest"
)

func FuzzParseAgreesWithPython(f *testing.F) {
	f.Add("top=1\n# c\n [G] \r\n k = \tv \n;c\n[G]\nk=\r")
	f.Add("[]\n=v")
	f.Fuzz(func(t *testing.T, text string) {
		inGo, _ := Parse([]byte(text))
		if !utf8.ValidString(text) {
			return
		}
		var inPython Groups
		if gradertest.Call(t, "keyfile.parse_keyfile", &inPython, text); !reflect.DeepEqual(inGo, inPython) {
			t.Errorf("Go %q, Python %q", inGo, inPython)
		}
	})
}
