package desktopentry

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func withExec(exec string) string {
	return "[Desktop Entry]\nName=My App\nIcon=mine\nExec=" + exec + "\n"
}

var launchLines = []struct {
	exec            string
	arguments, want []string
}{
	{`"/opt/My App/run" --zoom=100%% "\\$x" %U`, nil, []string{"/opt/My App/run", "--zoom=100%", "$x"}},
	{`run %F --last`, []string{"a b", "%c"}, []string{"run", "a b", "%c", "--last"}},
	{`run --open=%f`, []string{"a", "b"}, []string{"run", "--open=a", "b"}},
	{`run %i --title %c %d`, []string{"a"}, []string{"run", "--icon", "mine", "--title", "My App", "a"}},
	{`sh -c 'echo "a  b"' "" a\\ b`, nil, []string{"sh", "-c", `echo "a  b"`, "", "a b"}},
	{`run "say \\"hi\\" \\\\ \\n"`, nil, []string{"run", `say "hi" \ \n`}},
}

func TestArgv(t *testing.T) {
	for _, line := range launchLines {
		entry := testenv.Must(Parse([]byte(withExec(line.exec))))
		if got := entry.Argv(line.arguments); !slices.Equal(got, line.want) {
			t.Errorf("%s: got %q, want %q", line.exec, got, line.want)
		}
	}
}

func TestEverySpellingReadsAsTheCleanOne(t *testing.T) {
	const clean = "# é\n[Desktop Entry]\nName=Édit\nName[de]=Anders\nExec=edit %U\n\n[Desktop Action new]\nExec=other\n"
	want := testenv.Must(Parse([]byte(clean)))
	if want.Name != "Édit" || want.Exec != "edit %U" || !want.TakesFiles() {
		t.Fatalf("got %+v", want)
	}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, text := range map[string]string{
		"BOM": "\uFEFF" + clean, "CRLF": crlf, "no last newline": strings.TrimSpace(clean),
		"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
		"spaces":                strings.ReplaceAll(clean, "=", " = "),
		"a Latin-1 translation": strings.Replace(clean, "Anders", "\xc4nders", 1),
		"UTF-16LE":              testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)),
		"UTF-16BE":              testenv.Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)),
	} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAFaultNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		withExec(`run "open`):              "line 4: Exec has a \" that is never closed",
		withExec(`%U`):                     "line 4: Exec names no program",
		"[Desktop Entry]\nExec run\n":      "line 2",
		"[Desktop Entry]\nExce=run\n":      `line 2: it has "Exce" and no Exec; did you mean "Exec"?`,
		"[desktop entry]\nExec=run\n":      `line 1: the first group is [desktop entry]; did you mean "[Desktop Entry]"?`,
		"[Desktop Entry]\nType=Link\n":     "line 2",
		"[Desktop Action new]\nExec=run\n": "no Exec",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: err = %v", text, err)
		}
	}
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, memfs.Files{
		"user/applications/edit.desktop": []byte(withExec("mine")), "system/applications/edit.desktop": []byte(withExec("theirs")),
		"system/applications/kde/draw.desktop": []byte(withExec("draw")), "system/applications/org.example.Sum.desktop": []byte(withExec("sum")),
	}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_DATA_HOME", filepath.Join(dir, "user"))
	t.Setenv("XDG_DATA_DIRS", filepath.Join(dir, "system"))
	for name, want := range map[string]string{
		"edit": "mine", "edit.desktop": "mine", "kde-draw": "draw", filepath.Join(dir, "system/applications/edit.desktop"): "theirs",
	} {
		if got, err := Find(name); err != nil || got.Exec != want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for name, want := range map[string]string{"sum": `"org.example.Sum"`, "edti": `"edit"`} {
		if _, err := Find(name); err == nil || !strings.Contains(fault.Of(err).Hint, want) {
			t.Errorf("%s: err = %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range launchLines {
		f.Add([]byte(withExec(line.exec)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entry, err := Parse(data)
		if err != nil {
			return
		}
		const document = "/a %U 'b'"
		argv := entry.Argv([]string{document})
		holdsIt := func(word string) bool { return strings.Contains(word, document) }
		if argv[0] == "" || !slices.ContainsFunc(argv[1:], holdsIt) {
			t.Errorf("argv = %q", argv)
		}
	})
}
