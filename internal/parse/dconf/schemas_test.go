package dconf

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"rea/internal/testkit/testenv"
)

func TestDefaultsReadsWhatGLibCompiles(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "a.gschema.xml", []byte(`<schemalist>
		<schema id="org.example.pad" path="/org/example/pad/">
			<key name="wrap" type="b"><default>false</default></key>
			<key name="tabs" type="u"><default>8</default><range min="1" max="24"/></key>
			<key name="font" type="s"><default>'Mono'</default></key>
		</schema>
		<schema id="org.example.movable"><key name="x" type="i"><default>1</default></key></schema>
	</schemalist>`))
	put(t, dir, "a.gschema.override", []byte("[org.example.pad]\nwrap=true\n"))
	if out, err := exec.Command(testenv.Program(t, "glib-compile-schemas"), dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	compiled := testenv.Must(os.ReadFile(filepath.Join(dir, "gschemas.compiled")))
	want := Keys{"/org/example/pad/wrap": "true", "/org/example/pad/tabs": "uint32 8", "/org/example/pad/font": "'Mono'"}
	if got := Defaults(compiled); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for cut := range compiled {
		if got := Defaults(compiled[:cut]); len(got) > len(want) {
			t.Errorf("%d bytes give %v", cut, got)
		}
	}
}
