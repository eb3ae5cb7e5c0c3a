package redact

import (
	"strings"
	"testing"
)

var ada = Identity{User: "ada", FullName: "Ada Lovelace", Host: "ubuntu", Home: "/home/ada"}

func TestText(t *testing.T) {
	r := New(ada)
	for in, want := range map[string]string{
		"/home/adam/x and file:///home/ada/My%20Docs":     "/home/adam/x and file:///home/user/My%20Docs",
		"ports.ubuntu.com and ada@ubuntu":                 "ports.ubuntu.com and user@localhost",
		"ada@ubuntu:/home/ada$ ":                          "user@localhost:/home/user$ ",
		"ada wrote on ubuntu.":                            "ada wrote on localhost.",
		"bob@ubuntu ubuntu.local":                         "bob@localhost localhost.local",
		"xubuntu ubuntu2 ubuntu-desktop my_ubuntu":        "xubuntu ubuntu2 ubuntu-desktop my_ubuntu",
		"ada@ubuntu.com":                                  "ada@ubuntu.com",
		"/home/ada.old /home/ada-2 /home/adaé":            "/home/ada.old /home/ada-2 /home/adaé",
		"In /home/ada. PATH=/bin:/home/ada/bin":           "In /home/user. PATH=/bin:/home/user/bin",
		"/backup/home/ada/x":                              "/backup/home/ada/x",
		"../../home/ada/a.png":                            "../../home/user/a.png",
		"file://ubuntu/home/ada/x":                        "file://localhost/home/user/x",
		"?u=file%3A%2F%2F%2Fhome%2Fada%2Fx %2fhome%2fada": "?u=file%3A%2F%2F%2Fhome%2Fuser%2Fx %2fhome%2fuser",
		"ada%40ubuntu":                                    "user%40localhost",
		`"\/home\/ada\/x" a\n/home/ada`:                   `"\/home\/user\/x" a\n/home/user`,
		"保存先/home/ada/メモ":                                 "保存先/home/user/メモ",
	} {
		if got := r.Text(in); got != want {
			t.Errorf("Text(%q)\n got %q\nwant %q", in, got, want)
		}
	}
}

func TestTextOfOtherIdentities(t *testing.T) {
	for _, c := range []struct {
		id       Identity
		in, want string
	}{
		{Identity{Home: "/home/josé p/"}, "file:///home/jos%C3%A9%20p/a /home/josé p", "file:///home/user/a /home/user"},
		{Identity{Home: "/root"}, "/root/a /var/root/a /rooted", "/home/user/a /var/root/a /rooted"},
		{Identity{Home: "/"}, "/etc", "/etc"},
		{Identity{Home: "/home"}, "/home/a /home/user/a", "/home/user/a /home/user/a"},
		{Identity{Host: "home", Home: "/home/ada"}, "/home/ada /home/user at home", "/home/user /home/user at localhost"},
		{Identity{User: "ada", Host: "box.corp.net"}, "box.corp.net ada@box", "localhost user@localhost"},
		{Identity{User: "ada", Host: "localhost"}, "ada@localhost", "user@localhost"},
		{Identity{}, "anything", "anything"},
	} {
		if got := New(c.id).Text(c.in); got != c.want {
			t.Errorf("%+v: Text(%q) = %q, want %q", c.id, c.in, got, c.want)
		}
	}
}

func TestPairs(t *testing.T) {
	r := New(ada, Pair{"Ada Lovelace", "Jane Doe"}, Pair{"ada", "jane"}, Pair{"山田", "佐藤"}, Pair{"Bo", "Bo Peep"})
	const in = "Ada Lovelace (ada) of Canada, ada_notes, Ada%20Lovelace, /home/ada, 山田さん, Bo, Bo Peep"
	const want = "Jane Doe (jane) of Canada, jane_notes, Jane%20Doe, /home/user, 佐藤さん, Bo Peep, Bo Peep"
	if got := r.Text(in); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if got := r.Path("ubuntu/Ada Lovelace.odt"); got != "ubuntu/Jane Doe.odt" {
		t.Errorf("Path = %q", got)
	}
}

func TestParsePair(t *testing.T) {
	if p, err := ParsePair("id=7=x"); err != nil || p != (Pair{"id=7", "x"}) {
		t.Errorf("got %+v, %v", p, err)
	}
	for _, bad := range []string{"hidden", "=hidden", " =hidden"} {
		if _, err := ParsePair(bad); err == nil || strings.Contains(err.Error(), "hidden") {
			t.Errorf("ParsePair(%q): error %v", bad, err)
		}
	}
}

func TestMarkupKeepsItsMeaning(t *testing.T) {
	r := New(Identity{User: "ada", Host: "office", Home: "/root"}, Pair{"Ada O'Neil", `R&D "lab"`}, Pair{"Zoë", "Jo"})
	for _, c := range []struct{ name, in, want, left string }{
		{
			"XML names and namespaces stay",
			`<root xmlns:office="urn:a:office:1"><office:a office:b="office">/root/x</office:a><!-- /root --></root>`,
			`<root xmlns:office="urn:a:office:1"><office:a office:b="localhost">/home/user/x</office:a><!-- /home/user --></root>`,
			"in a key or markup",
		},
		{
			"escapes are read and written",
			`<a by="Ada O&apos;Neil">Zo&#235; &amp; <![CDATA[Ada O'Neil]]></a>`,
			`<a by="R&amp;D &quot;lab&quot;">Jo &amp; <![CDATA[R&D "lab"]]></a>`,
			"",
		},
		{
			"ODF runs",
			`<text:p>By A<text:span>da</text:span><text:s/><text:span>O'Ne</text:span>il.</text:p>`,
			`<text:p>By R&amp;D &quot;lab&quot;<text:span></text:span><text:span></text:span>.</text:p>`,
			"",
		},
		{
			"OOXML runs",
			`<w:p><w:r><w:t>/ro</w:t></w:r><w:proofErr/><w:r><w:rPr><w:b/></w:rPr><w:t>ot/a</w:t></w:r></w:p>`,
			`<w:p><w:r><w:t>/home/user</w:t></w:r><w:proofErr/><w:r><w:rPr><w:b/></w:rPr><w:t>/a</w:t></w:r></w:p>`,
			"",
		},
		{
			"a comment's author is no part of its paragraph",
			`<p>See<note><by>Zoë</by><on>2020</on></note></p>`,
			`<p>See<note><by>Jo</by><on>2020</on></note></p>`,
			"",
		},
		{"a value across two fields", `<r><a>Ada</a><b>O'Neil</b></r>`, "", "cut up"},
		{"a value across two lines", "By Ada\n O'Neil\n", "", "cut up"},
		{
			"JSON",
			`{"office": "office", "/root/a": ["Zo\u00eb", "\/root\/b", "Ada O'Neil"], "n": 1.50}`,
			`{"office": "localhost", "/home/user/a": ["Jo", "/home/user\/b", "R\u0026D \"lab\""], "n": 1.50}`,
			"in a key or markup",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, report := respell(t, r, []byte(c.in))
			if c.want == "" {
				c.want = c.in
			}
			if string(got) != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if left := leftovers(report); !strings.Contains(left, c.left) || c.left == "" && left != "" {
				t.Errorf("leftovers %q, want %q", left, c.left)
			}
		})
	}
}

func respell(t testing.TB, r *Respeller, data []byte) ([]byte, Report) {
	t.Helper()
	out, report, err := r.Bytes("file", data)
	if err != nil {
		t.Fatal(err)
	}
	return out, report
}

func leftovers(report Report) string {
	var lines []string
	for _, left := range report.Leftovers {
		lines = append(lines, left.String())
	}
	return strings.Join(lines, "\n")
}
