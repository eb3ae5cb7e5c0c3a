package dconf

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rea/internal/parse/limit"
	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
)

// values are spelled as dconf prints them.
var values = []string{
	"true", "false", "0", "-2147483648", "byte 0xff", "int16 -3", "uint16 65535", "uint32 7", "handle 2",
	"int64 -9223372036854775808", "uint64 18446744073709551615",
	"1.0", "-0.0", "0.10000000000000001", "1e+100", "1.0000000000000001e-05", "10000000000000000.0", "inf", "-inf", "nan",
	"''", "'é 日本 😀'", `"it's \"so\""`, `'say "a"'`, `'\a\b\f\n\r\t\v\\'`, `'\u0001\u007f\u00ad\u200b\ufeff\U000e0001'`,
	"objectpath '/a/b'", "signature 'a{sv}'", "b''", `b'a\007\b\n\"\\\377'`, `b"it's"`, "[byte 0x00, 0x01, 0x00]", "@ay []",
	"@as []", "['a', '', 'bc']", "[uint32 1, 2]", "[1.0, 2.5]", "[@as [], ['a'], []]", "[b'a', [0x01], []]",
	"()", "(1,)", "(byte 0x01, 2.0, true)", "('a', 1, 'b', ['c'])", "[(uint32 1, 'a'), (2, 'b')]", "[(), ()]",
	"@a{sv} {}", "{'a': <1>, 'b': <@as []>}", "{uint16 1: {'a': 2.0}, 2: {}}", "{1, 'a'}", "<<('a', <int64 1>)>>",
	"@ms nothing", "@ms 'nothing'", "@mi 1", "@mmi just nothing", "[@mu 1, nothing]", "@mas []",
	"['" + strings.Repeat("x", 252) + "', '']", "('" + strings.Repeat("y", 70_000) + "', 'z')",
}

func everyKind() Keys {
	keys := Keys{"/top": "1", "/org/é/a": "2", "/org/example": "3"}
	for i, value := range values {
		keys["/org/example/g"+strconv.Itoa(i%3)+"/k"+strconv.Itoa(i)] = value
	}
	return keys
}

// tool runs the real dconf on the database of a home. Reading needs no bus.
func tool(t *testing.T, home string, args ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "dconf"), args...)
	cmd.Env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "LC_ALL=C.UTF-8"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("dconf %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func put(t *testing.T, home, name string, data []byte) {
	t.Helper()
	path := filepath.Join(home, name)
	testenv.Must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	testenv.Must(0, os.WriteFile(path, data, 0o600))
}

func compare(t *testing.T, who string, got, want Keys) {
	t.Helper()
	for key := range want {
		if got[key] != want[key] {
			t.Errorf("%s: %s is %.80s, want %.80s", who, key, got[key], want[key])
		}
	}
	if len(got) != len(want) {
		t.Errorf("%s: %d keys, want %d", who, len(got), len(want))
	}
}

func TestGoAndPythonReadWhatDconfWrites(t *testing.T) {
	home, want := t.TempDir(), everyKind()
	put(t, home, "keys/all", []byte(dump(want)))
	tool(t, home, "compile", filepath.Join(home, "compiled"), filepath.Join(home, "keys"))
	gvdb := testenv.Must(os.ReadFile(filepath.Join(home, "compiled")))

	compare(t, "Go", testenv.Must(Read(gvdb)), want)
	var inPython Keys
	gradertest.Call(t, "dconf.read_dconf", &inPython, gvdb)
	compare(t, "Python", inPython, want)
}

func TestDconfReadsWhatWeWrite(t *testing.T) {
	for _, want := range []Keys{everyKind(), {}} {
		home := t.TempDir()
		put(t, home, File, testenv.Must(Write(want)))
		got, folder := Keys{}, ""
		for line := range strings.Lines(tool(t, home, "dump", "/")) {
			if name, value, isKey := strings.Cut(strings.TrimSpace(line), "="); isKey {
				got[filepath.Join("/", folder, name)] = value
			} else {
				folder = strings.Trim(line, "[]\n")
			}
		}
		compare(t, "dconf dump", got, want)
	}
}

func TestWriteRefusesWhatIsNoKeyOrValue(t *testing.T) {
	for _, key := range []string{"", "a", "/a/", "/a//b", "/\xff"} {
		if _, err := Write(Keys{key: "1"}); err == nil {
			t.Errorf("key %q was accepted", key)
		}
	}
	for _, value := range []string{"", "word", "'open", "[]", "[1, 'a']", "byte 256", "1 2", "{[1]: 2}", `'\u0000'`, strings.Repeat("<", 1e6)} {
		if _, err := Write(Keys{"/a": value}); err == nil {
			t.Errorf("value %.20q was accepted", value)
		}
	}
}

func TestAValueThatPrintsHugeIsRefused(t *testing.T) {
	// A megabyte of bytes, each in a hundred tuples.
	value := append(make([]byte, 1<<20), "\x00a"+strings.Repeat("(", 100)+"y"+strings.Repeat(")", 100)...)
	if _, err := Read(newTable(map[string][]byte{"/a": value}).bytes()); !errors.Is(err, limit.ErrCannotGrade) {
		t.Errorf("got %v", err)
	}
	escapes := newTable(map[string][]byte{"/a": append(bytes.Repeat([]byte("\n"), 3<<20), "\x00\x00ay"...)}).bytes()
	_, inGo := Read(escapes)
	if inPython := gradertest.Try("dconf.read_dconf", new(any), escapes); inGo == nil || !strings.Contains(fmt.Sprint(inPython), inGo.Error()) {
		t.Errorf("Go: %v\nPython: %v", inGo, inPython)
	}
}

func survivesARoundTrip(t *testing.T, keys Keys) {
	gvdb, err := Write(keys)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := Read(gvdb); err != nil || !maps.Equal(again, keys) {
		t.Fatalf("%q became %q (%v)", keys, again, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, value := range values[:len(values)-1] {
		f.Add(testenv.Must(Write(Keys{"/a/b": value})))
	}
	f.Fuzz(func(t *testing.T, gvdb []byte) {
		if keys, err := Read(gvdb); err == nil {
			survivesARoundTrip(t, keys)
		}
	})
}

func FuzzWrite(f *testing.F) {
	for _, value := range values[:len(values)-1] {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if gvdb, err := Write(Keys{"/a": value}); err == nil {
			survivesARoundTrip(t, testenv.Must(Read(gvdb)))
		}
	})
}

// dump returns the keys as the text that `dconf load /` reads.
func dump(k Keys) string {
	groups := k.Groups()
	var sections []string
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		var section strings.Builder
		fmt.Fprintf(&section, "[%s]\n", group)
		for _, name := range slices.Sorted(maps.Keys(groups[group])) {
			fmt.Fprintf(&section, "%s=%s\n", name, groups[group][name])
		}
		sections = append(sections, section.String())
	}
	return strings.Join(sections, "\n")
}
