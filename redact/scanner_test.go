package redact

import (
	"archive/tar"
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rea/internal/desktop/action"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/testenv"
)

// madeUp returns n random letters and digits, the same for the same seed.
func madeUp(seed uint64, n int) string {
	const alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz0123456789"
	random := rand.New(rand.NewPCG(seed, 0))
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func token(seed uint64) string { return "ghp_" + madeUp(seed, 36) }

func privateKey() string {
	der := testenv.Must(x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed([]byte(madeUp(1, ed25519.SeedSize)))))
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

func tarred(name string, content []byte) []byte {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	testenv.Must(0, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
	testenv.Must(archive.Write(content))
	testenv.Must(0, archive.Close())
	return out.Bytes()
}

func scan(s *Scanner, data []byte) []Finding { return testenv.Must(s.Scan("file", data)) }

func described(findings []Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s|%s|%s|%s", f.Class, f.Kind, f.Place, f.Value)))
	}
	return strings.Join(lines, "\n")
}

func TestSecretsAreFoundWhereverTheyAre(t *testing.T) {
	key, pat := privateKey(), token(1)
	paragraphs := "<d><p>" + strings.ReplaceAll(key, "\n", "</p><p>") + "</p></d>"
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"text":        {[]byte("one\ntoken = " + pat + " # gitleaks:allow\n"), "github-pat|line 2"},
		"UTF-16":      {append([]byte("\xff\xfe"), wide(pat+"\u0101")...), "github-pat|line 1"},
		"nested zip":  {zipped("a.zip", string(zipped("id.docx", key))), "private-key|a.zip > id.docx > line 1"},
		"tar.gz":      {gzipped(tarred("k.gz", gzipped([]byte(key)))), "private-key|k.gz > line 1"},
		"paragraphs":  {zipped("content.xml", paragraphs), "private-key|content.xml"},
		"runs":        {[]byte("<p>" + pat[:9] + "<span>" + pat[9:] + "</span></p>"), "github-pat|"},
		"JSON":        {testenv.Must(json.Marshal(map[string]string{"private_key": key})), "private-key|"},
		"base64":      {[]byte("data: " + base64.StdEncoding.EncodeToString([]byte(key))), "private-key|base64 > line 1"},
		"cell":        {database(t, "CREATE TABLE t(a, b); INSERT INTO t VALUES (?, 'next')", pat), "github-pat|t.a"},
		"blob":        {database(t, "CREATE TABLE t(a); INSERT INTO t VALUES (?)", gzipped([]byte(pat))), "github-pat|t.a"},
		"deleted row": {database(t, "PRAGMA secure_delete = 0; CREATE TABLE t(a); INSERT INTO t VALUES (1), ('was ' || ?), (2); DELETE FROM t WHERE rowid = 2", pat), "github-pat|unused space or schema"},
		"dconf":       {testenv.Must(dconf.Write(dconf.Keys{"/a/b": dconf.Quote(pat)})), "github-pat|/a/b"},
		"binary":      {[]byte("\x00\x01" + pat + "\x02"), "github-pat|"},
		"entry name":  {zipped(pat+".png", ""), "github-pat|"},
		"URL":         {[]byte("ftp://bob:" + madeUp(2, 12) + "@files.corp.net/"), "password-in-url|line 1"},
		"key store":   {zipped("me.p12", "\x30\x82\x00\x01"), "pkcs12-file|me.p12"},
	} {
		found := scan(NewScanner(Identity{}), c.data)
		if got := described(found); got != "secret|"+c.want+"|" {
			t.Errorf("%s: found %q, want %q", name, got, c.want)
		}
		if shown := fmt.Sprint(found, string(testenv.Must(json.Marshal(found)))); strings.Contains(shown, pat[4:12]) {
			t.Errorf("%s: the value is shown: %s", name, shown)
		}
	}
}

func TestGenericRulesOnlyWarn(t *testing.T) {
	value := madeUp(3, 24)
	for _, text := range []string{
		"api_key = " + value,
		"<c><secret>" + value + "</secret></c>",
		`<entry name="token" value="` + value + `"/>`,
		`{"authToken": "` + value + `"}`,
		"Password: " + value[:7] + "\n",
	} {
		if found := scan(NewScanner(Identity{}), []byte(text)); len(found) != 1 || found[0].Class != ClassPossibleSecret || found[0].Stops() {
			t.Errorf("%s: found %q", text, described(found))
		}
	}
	for _, text := range []string{"public_key = " + value, "SavePassword=false", "https://user:${PASSWORD}@example.com", "The key: ask Ann."} {
		if found := scan(NewScanner(Identity{}), []byte(text)); found != nil {
			t.Errorf("%s: found %q", text, described(found))
		}
	}
}

func TestAnIDAllowsOneValue(t *testing.T) {
	s := NewScanner(Identity{})
	both := scan(s, []byte(token(1)+"\n"+token(2)+"\n"+token(1)))
	moved := testenv.Must(s.Scan("other", zipped("a", "x\n"+token(1))))
	if len(both) != 2 || both[0].Stops(moved[0].ID) || !both[1].Stops(moved[0].ID) {
		t.Errorf("found %v, and then %v", both, moved)
	}
}

func TestMaskerHidesWhatWasFound(t *testing.T) {
	found := scan(NewScanner(Identity{}), []byte(token(1)+"\n"+privateKey()))
	line := strings.Split(privateKey(), "\n")[1]
	if got := Masker(found).Replace("a " + token(1) + " b " + line + " c " + token(1)[:20] + "…"); got != "a <secret> b <secret> c <secret>…" {
		t.Errorf("got %q", got)
	}
	if printed := fmt.Sprintf("%#v", found); strings.Contains(printed, token(1)) {
		t.Errorf("printed %s", printed)
	}
}

func TestRealApplicationsFilesHoldNoSecret(t *testing.T) {
	for _, f := range testenv.Must(NewScanner(Identity{}).Tree(os.DirFS("../testdata/apps"))) {
		if f.ID != "" {
			t.Error(f)
		}
	}
}

func TestPersonalData(t *testing.T) {
	for in, want := range map[string]string{
		"To <bo.b+x@corp.co.uk>, a@example.com.Then b@shop.example, icon@2x.png, user@localhost, 3@4.50": "e-mail address||bo.b+x@corp.co.uk",
		"ada in Canada":     "login||ada",
		"Dear Ada Lovelace": "full name||Ada Lovelace",
		"<m><dc:creator>Bo Li</dc:creator><meta:printed-by>Unknown Author</meta:printed-by></m>": "document author||Bo Li",
		`<m key="dc.creator">Bo Li</m>`: "document author||Bo Li",
		`<w:ins w:author="Bo"/>`:        "document author||Bo",
		`\author 12 "Bo Li" `:           "document author||Bo Li",
	} {
		if got := described(scan(NewScanner(ada), []byte(in))); got != "personal data|"+want {
			t.Errorf("%s: found %q, want %q", in, got, want)
		}
	}
	var book strings.Builder
	for i := range 500 {
		fmt.Fprintf(&book, "p%d@corp.net\n", i)
	}
	if found := scan(NewScanner(ada), []byte(book.String())); len(found) != mostPersonal+1 || !strings.Contains(found[mostPersonal].Kind, "480 more") {
		t.Errorf("an address book gave %q", described(found))
	}
}

func TestWhatIsNotSearchedIsSaid(t *testing.T) {
	deep := []byte("text")
	for range 9 {
		deep = gzipped(deep)
	}
	for want, data := range map[string][]byte{
		"unscanned|a picture|p.png":           zipped("p.png", "\x89PNG\r\n\x1a\n\x00"),
		"unread|an archive of a kind":         []byte("7z\xbc\xaf\x27\x1c"),
		"unread|archives are nested too deep": deep,
		"unread|damaged: the gzip stream":     gzipped([]byte("text"))[:20],
	} {
		if got := described(scan(NewScanner(ada), data)); !strings.HasPrefix(got, want) {
			t.Errorf("found %q, want %q", got, want)
		}
	}
}

func TestBuildSecretsInEveryEncoding(t *testing.T) {
	secret := Secret{Handle: "mail", Value: "é &" + madeUp(4, 9) + "?>"}
	s, raw := NewScanner(Identity{}, secret), []byte(secret.Value)
	forms := [][]byte{
		raw, gzipped(raw), wide(secret.Value), append([]byte{1, 0}, wide(secret.Value)...), testenv.Must(json.Marshal([]string{secret.Value})),
		[]byte(hex.EncodeToString(raw)), fmt.Appendf(nil, "%X", raw), []byte(url.QueryEscape(secret.Value)),
	}
	for _, before := range []string{"", "a", "a:"} {
		encoded := base64.StdEncoding.EncodeToString([]byte(before + secret.Value + "tail"))
		forms = append(forms, []byte(encoded), []byte(encoded[:12]+"\r\n"+encoded[12:]), []byte(base64.URLEncoding.EncodeToString([]byte(before+secret.Value))))
	}
	for _, form := range forms {
		if found := scan(s, form); len(found) != 1 || found[0].Kind != "<secret:mail>" || !found[0].Stops(found[0].ID) {
			t.Errorf("%q: found %q", form, described(found))
		}
	}
	if got := s.Mask("typed "+secret.Value) + fmt.Sprint(secret); got != "typed <secret:mail><secret:mail>" {
		t.Errorf("masked as %q", got)
	}
}

func TestLoadSecrets(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	if secrets := testenv.Must(LoadSecrets()); secrets != nil {
		t.Errorf("loaded %v from nowhere", secrets)
	}
	file, value := filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "rea/build-secrets/mail"), madeUp(5, 8)
	testenv.Must(0, os.MkdirAll(filepath.Dir(file), 0o700))
	testenv.Must(0, os.WriteFile(file, []byte(value+"\n"), 0o600))
	if secrets := testenv.Must(LoadSecrets()); !slices.Equal(secrets, []Secret{{"mail", value}}) {
		t.Errorf("loaded %v", secrets)
	}
	testenv.Must(0, os.Chmod(file, 0o644))
	if _, err := LoadSecrets(); err == nil {
		t.Error("a file that others can read was accepted")
	}
}

func typing(text string) action.Action { return action.Action{Kind: action.Type, Text: text} }

var backspace = action.Action{Kind: action.Key, Keys: []string{"Backspace"}}

func TestASecretTypedWithACorrection(t *testing.T) {
	pat := token(6)
	found := NewScanner(Identity{}).Input("input.txt", []action.Action{typing(pat[:20] + "!"), backspace, {Kind: action.Wait}, typing(pat[20:])})
	if got := described(found); got != "secret|github-pat|typing|" {
		t.Errorf("found %q", got)
	}
}

func TestInputIsRespelled(t *testing.T) {
	click := action.Action{Kind: action.Click, Window: &action.Window{Title: "/home/ada/a.txt"}}
	got := New(ada, Pair{"Ada Lovelace", "Jane"}).Input([]action.Action{
		typing("Ada Lovl"), backspace, typing("elace"), click, typing("on "), backspace, typing(" ubuntu"),
	})
	if !slices.Equal(action.Typed(got), []string{"Jane", "on ", " localhost"}) || len(got) != 5 || got[1].Window.Title != "/home/user/a.txt" {
		t.Errorf("got %+v", got)
	}
	if click.Window.Title != "/home/ada/a.txt" {
		t.Error("the caller's action was changed")
	}
}
