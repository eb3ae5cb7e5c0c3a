package redact

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rea/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	m.Run()
}

// words are spellings with what each must become.
var words = [][2]string{
	{"/home/ada", "/home/user"},
	{"file:///home/ada/My%20Docs", "file:///home/user/My%20Docs"},
	{"ada@ubuntu", "user@localhost"},
	{"ubuntu", "localhost"},
	{"Zoë O'Neil", `<J & "D">`},
	{"/home/adam/x", "/home/adam/x"},
	{"ports.ubuntu.com", "ports.ubuntu.com"},
	{"ada", "ada"},
	{"日本 & <b>", "日本 & <b>"},
}

// A wrapper stores text in a format, and reads it back with another reader than ours.
type wrapper func(t *rapid.T, text string) (stored []byte, read func([]byte) string)

func asPlain(_ *rapid.T, text string) ([]byte, func([]byte) string) {
	return []byte("note " + text), func(data []byte) string { return strings.TrimPrefix(string(data), "note ") }
}

func asJSON(_ *rapid.T, text string) ([]byte, func([]byte) string) {
	return testenv.Must(json.Marshal([]string{text})), func(data []byte) string {
		var list []string
		testenv.Must(0, json.Unmarshal(data, &list))
		return list[0]
	}
}

func asRuns(t *rapid.T, text string) ([]byte, func([]byte) string) {
	var out bytes.Buffer
	out.WriteString("<p><span>")
	for _, c := range text {
		testenv.Must(0, xml.EscapeText(&out, []byte(string(c))))
		out.WriteString(rapid.SampledFrom([]string{"", "", "", "</span><span>", "<mark/>"}).Draw(t, "cut"))
	}
	out.WriteString("</span></p>")
	return out.Bytes(), func(data []byte) string {
		var p struct {
			Runs []string `xml:"span"`
		}
		testenv.Must(0, xml.Unmarshal(data, &p))
		return strings.Join(p.Runs, "")
	}
}

func TestRespellingChangesTheValuesAndNothingElse(t *testing.T) {
	r := New(ada, Pair{words[4][0], words[4][1]})
	rapid.Check(t, func(rt *rapid.T) {
		var text, want string
		for _, word := range rapid.SliceOfN(rapid.SampledFrom(words), 1, 6).Draw(rt, "words") {
			gap := rapid.SampledFrom([]string{" ", "\n", ", ", `"`, "="}).Draw(rt, "gap")
			text, want = text+word[0]+gap, want+word[1]+gap
		}
		in, read := rapid.SampledFrom([]wrapper{asPlain, asJSON, asRuns}).Draw(rt, "format")(rt, text)
		for _, layer := range rapid.SliceOfN(rapid.IntRange(0, 2), 0, 3).Draw(rt, "layers") {
			inner := read
			switch layer {
			case 0:
				in, read = gzipped(in), func(data []byte) string { return inner(gunzipped(data)) }
			case 1:
				in, read = zipped("a", string(in)), func(data []byte) string { return inner(unzipped(data, "a")) }
			case 2:
				in = database(t, "CREATE TABLE t(b); INSERT INTO t VALUES (?)", in)
				read = func(data []byte) string { return inner([]byte(queried(t, data, "SELECT b FROM t"))) }
			}
		}
		out, report := respell(t, r, in)
		if got := read(out); got != want || report.Leftovers != nil {
			rt.Fatalf("got %q, want %q; %s", got, want, leftovers(report))
		}
		if text == want && !bytes.Equal(out, in) {
			rt.Fatal("a clean file lost its bytes")
		}
		if again, _ := respell(t, r, in); !bytes.Equal(again, out) {
			rt.Fatal("a second run gave other bytes")
		}
		if twice, _ := respell(t, r, out); !bytes.Equal(twice, out) {
			rt.Fatal("respelling the result changed it")
		}
	})
}

func FuzzRespell(f *testing.F) {
	f.Add([]byte(`<?xml version="1.0"?><p a='/home/ada'>Zo<s c="2"/>&#235;<![CDATA[ubuntu]]><!-- x --></p>`))
	f.Add([]byte(`{"a\u00e9": ["\ud83d\ude00 \/home\/ada"]}`))
	f.Add(gzipped(zipped("a", "ada@ubuntu")))
	r := New(ada, Pair{"Zoë", `"<&>"`}, Pair{" ", "_"})
	f.Fuzz(func(t *testing.T, in []byte) {
		if out, _ := respell(t, r, in); json.Valid(in) && bytes.HasPrefix(in, []byte("{")) && !json.Valid(out) {
			t.Errorf("%q became %q", in, out)
		}
	})
}
