package redact

import (
	"fmt"
	"strings"
	"testing"

	"rea/internal/testkit/testenv"
)

func TestOrdinaryTextIsNoSecret(t *testing.T) {
	for _, text := range []string{
		"Clayworks,https://shop.example.com,10:30,bo@example.com",
		"http://localhost:8080?who=bo@example.com",
		"Kiln,http://kiln.test:8080,bo@example.com",
		`curl -H "Authorization: Bearer YOUR_ACCESS_TOKEN" https://api.example.com/v1`,
		`curl -H "X-Api-Key: your-api-key-here" https://api.example.com/v1`,
		"curl -u username:password https://example.com",
		"postgres://app:<password>@db.example.com and ftp://bo:********@example.com",
		"token: ghp_" + strings.Repeat("x", 36),
		"A key starts with -----BEGIN PRIVATE KEY----- and then has many lines of letters and digits before its last, -----END PRIVATE KEY-----.",
		"LinkedIn,adalovelace815\n",
		madeUp(1, 76) + "\n" + madeUp(2, 76) + "\n" + madeUp(3, 40) + "+EAAA" + madeUp(4, 31) + "\n" + madeUp(5, 76) + "\n",
	} {
		for _, f := range scan(NewScanner(Identity{}), []byte(text)) {
			if f.Stops() {
				t.Errorf("%s: found %v", text, f)
			}
		}
	}
}

func TestSecretsThatLookAlikeAreStillFound(t *testing.T) {
	for _, data := range [][]byte{
		[]byte("mysql://app:My1Password@db.corp.net"),
		[]byte(`curl -H "Authorization: Bearer ` + madeUp(2, 30) + `" https://api.example.com/v1`),
		[]byte("dropbox_token = " + strings.ToLower(madeUp(3, 15)) + "\n"),
		[]byte(strings.Repeat("EAAA"+madeUp(4, 60)+"\n", 9)),
		[]byte("machine ftp.corp.net\n  login bo\n  password " + madeUp(5, 9) + "\n"),
		[]byte(`{"logins": [{"encryptedPassword": "MDIEEPgAAAAA` + madeUp(6, 56) + `"}]}`),
		database(t, "CREATE TABLE logins(password_value); INSERT INTO logins VALUES (?)", []byte("v10\x00\x91\x07")),
	} {
		if found := scan(NewScanner(Identity{}), data); len(found) != 1 || !found[0].Stops() {
			t.Errorf("%.60q: found %q", data, described(found))
		}
	}
}

func TestAnApplicationsStockFilesAreNotReported(t *testing.T) {
	addresses := []string{"ann@paint.org", "bo@paint.org", "ada.l@corp.net"}
	for i := range 12 {
		addresses = append(addresses, fmt.Sprintf("helper@school%d.edu", i))
	}
	credits := strings.Join(addresses, " ")
	store := database(t, "CREATE TABLE t(key); INSERT INTO t VALUES ('0nbjo0tfbsdi.dpogjh.w3')")
	for _, c := range []struct {
		file, text string
		want       int
	}{
		{".config/Paint/2/pluginrc", credits, 2}, // the user's login, and their address
		{"witness/a/end/.paint/prefs.js", `{"ids": ["theme@paint.org"], "creator": "The makers", "account": "grace@navy.mil"}`, 1},
		{".paint/certificates.bin", "\x00\x01Issued by info@authority.nl\x00", 0},
		{".paint/store.sqlite", string(store), 0},
		{"Documents/paint/members.txt", credits, 16},
	} {
		if found := testenv.Must(NewScanner(ada).Scan(c.file, []byte(c.text))); len(found) != c.want {
			t.Errorf("%s: found %q", c.file, described(found))
		}
	}
}
