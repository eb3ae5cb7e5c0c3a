package export_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/desktop/action"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/testenv"
	"rea/redact"
)

func privateKey() string {
	_, key, _ := ed25519.GenerateKey(nil)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testenv.Must(x509.MarshalPKCS8PrivateKey(key))}))
}

func TestAKeyInAZipStopsTheExportUntilItIsDealtWith(t *testing.T) {
	key := privateKey()
	body := strings.Split(key, "\n")[1]
	s := editing("Documents/backup.zip", zipped("keys/id", key))
	message := refused(t, s, moving(), "Documents/backup.zip", "private-key", "--allow-secret")
	if strings.Contains(message, body[len(body)-16:]) {
		t.Error("the refusal prints the key")
	}

	allowing, withholding, omitting := moving(), moving(), moving()
	allowing.AllowSecrets = regexp.MustCompile(`\b[0-9a-f]{8}\b`).FindAllString(message, 1)
	b, result := exported(t, s, allowing)
	equal(t, "allowed", len(result.Secrets) == 1 && result.Secrets[0].Allowed, true)
	if err := export.Screen(b, redact.NewScanner(redact.Identity{}), export.Allowance{}); err != nil {
		t.Errorf("the bundle forgot what was allowed: %v", err)
	}
	refused(t, editing("Documents/backup.zip", zipped("keys/id", key), "Documents/second", privateKey()), allowing, "Documents/second")

	withholding.WithholdPaths, omitting.OmitPaths = []string{"Documents/backup.zip"}, []string{"Documents/backup.zip"}
	for _, options := range []export.Options{withholding, omitting} {
		b, _ := exported(t, s, options)
		equal(t, "the seed", seedOf(b).Names(), []string{".config/pad/padrc", memo})
	}
}

func TestSecretsAreFoundOutsideTheSeed(t *testing.T) {
	s := editing()
	s.Steps[2].Input = []action.Action{{Kind: action.Type, Text: privateKey()}}
	refused(t, s, moving(), "witness/move/input.txt")

	s = editing()
	s.Steps[2].Home = s.Steps[2].Home.With(files("Documents/new", privateKey()))
	refused(t, s, moving(), "witness/move/end/Documents/new")

	options := moving()
	options.Tasks[0].Prompt = "Sign in with " + privateKey()
	refused(t, editing(), options, "witness/move/task.json")
}

func TestGenericFindingsWarnAndPersonalDataIsListed(t *testing.T) {
	const value = "q8Zr4LmW2xT7vB9nK3pD5sHj"
	s := editing(".config/pad/sync", "api_key = "+value+"\nowner = grace@navy.mil\n")
	s.Steps[2].Screenshot = []byte("png")
	b, result := exported(t, s, moving())

	warnings := strings.Join(result.Warnings, "\n")
	contains(t, warnings, ".config/pad/sync may hold a secret")
	if strings.Contains(warnings+string(onDisk(b)["rea.json"])+string(onDisk(b)["README.md"]), value) {
		t.Error("a finding is shown by value")
	}
	equal(t, "listed", slices.ContainsFunc(result.PersonalData, func(f bundle.Finding) bool { return f.Value == "grace@navy.mil" }), true)
	equal(t, "the unscanned files", result.UnscannedFiles, []string{"witness/move/after.png"})
}

func TestRedactReachesSeedChecksPromptAndWitness(t *testing.T) {
	const file = "Documents/Grace Hopper.txt"
	s := editing(file, "To Grace Hopper\n")
	s.Steps[2].Home = s.Steps[2].Home.With(files(file, "Dear Grace Hopper\n"))
	s.Steps[2].Input = []action.Action{{Kind: action.Type, Text: "Dear Grace Hopper", Window: &action.Window{Title: "Grace Hopper.txt"}}}
	options := export.Options{Tasks: []check.Task{task("greet", hasLine("dear", file, "Dear Grace Hopper"))}}
	options.Tasks[0].Prompt = "Greet Grace Hopper."
	options.Redact = []redact.Pair{{Old: "Grace Hopper", New: `Jo "J" Doe`}}
	options.Derived = []string{"Dear Grace Hopper"}
	b, _ := exported(t, s, options)

	nowhere(t, b, "Hopper")
	equal(t, "the prompt", b.Tasks[0].Prompt, `Greet Jo "J" Doe.`)
	equal(t, "the typing", action.Typed(b.Tasks[0].Input), []string{`Dear Jo "J" Doe`})
}

// signingIn writes a token, a dconf key and a password between the seed and the end.
func signingIn() session {
	s := editing()
	written := files(".config/pad/token.json", "t0ken-of-ada", dconf.File, database(dconf.Keys{"/org/example/pad/session": "'t0ken-of-ada'"}))
	s.Steps = []step{
		s.Steps[0],
		{Name: "pre-sign-in", Home: s.Steps[0].Home},
		{Name: "post-sign-in", Home: s.Steps[0].Home.With(written), Input: []action.Action{{Kind: action.Type, Text: "hunter2"}}},
		{Name: "seed", Home: s.Steps[1].Home.With(written)},
		{Name: "end", Home: s.Steps[2].Home.With(written)},
	}
	return s
}

func TestASignInIsWithheld(t *testing.T) {
	options := moving()
	options.WithheldCopy = filepath.Join(t.TempDir(), "private")
	b, result := exported(t, signingIn(), options)

	nowhere(t, b, "t0ken", "hunter2")
	equal(t, "the variables", result.WithheldVariables, map[string]string{".config/pad/token.json": "REA_PAD_TOKEN_JSON"})
	variables := filepath.Join(options.WithheldCopy, "withheld.env")
	equal(t, "the copy", string(testenv.Must(os.ReadFile(variables))), "REA_PAD_TOKEN_JSON=dDBrZW4tb2YtYWRh\n")
	equal(t, "its mode", testenv.Must(os.Stat(variables)).Mode(), 0o600)

	options = moving()
	options.SeedCheckpoint = "baseline"
	b, _ = exported(t, signingIn(), options)
	nowhere(t, b, "t0ken", "hunter2")

	options.Tasks = []check.Task{task("token", `{"kind": "file_present", "file": ".config/pad/token.json"}`)}
	refused(t, signingIn(), options, "withheld")
}

func TestWithholdingTakesFoldersAndHasLimits(t *testing.T) {
	options := moving()
	options.WithholdPaths = []string{"Documents/my-journal"}
	_, result := exported(t, editing("Documents/my-journal/a/day", "x", "Documents/my-journal/b/day", "y"), options)
	equal(t, "the variables", result.WithheldVariables, map[string]string{
		"Documents/my-journal/a/day": "REA_PAD_DAY", "Documents/my-journal/b/day": "REA_PAD_DAY_2",
	})

	options.WithholdPaths = []string{"Documents/large"}
	refused(t, editing("Documents/large", strings.Repeat("x", 48<<10+1)), options, "too large to withhold", "--omit-path")

	options = moving()
	options.WithholdFrom = "seed"
	refused(t, editing(), options, "go together")
}

func TestSeedingASignInNeedsConsent(t *testing.T) {
	options := moving()
	options.SeedWithheld = true
	refused(t, signingIn(), options, "seed_sign_in")

	const consent = `{"consents": [{"kind": "seed_sign_in", "subject": "test account", "words": "Go ahead.",
		"recorded_at": "2026-01-31T09:00:00Z", "source": "relayed"}]}`
	options.Consents = testenv.Must(export.ParseConsents([]byte(consent)))
	b, result := exported(t, signingIn(), options)
	equal(t, "the consented files", result.ConsentedFiles, []string{".config/pad/token.json"})
	equal(t, "the token", string(seedOf(b)[".config/pad/token.json"]), "t0ken-of-ada")

	for old, broken := range map[string]string{"seed_sign_in": "any", "Go ahead.": " ", "2026-01-31T": "", "relayed": "mine", "words": "word"} {
		if _, err := export.ParseConsents([]byte(strings.Replace(consent, old, broken, 1))); err == nil {
			t.Errorf("a consent with %q for %q was accepted", broken, old)
		}
	}
}

func TestWhatCannotBeMadeSafeStopsTheExport(t *testing.T) {
	for file, text := range map[string]string{"Documents/old.7z": "7z\xbc\xaf\x27\x1c", ".config/pad/blob": "\x00\x01/home/ada/x\x00"} {
		// The file is only in the end state, so a check of the seed alone would miss it.
		s := editing()
		s.Steps[2].Home = s.Steps[2].Home.With(files(file, text))
		refused(t, s, moving(), "\n  "+file+": ", "--allow-unread PATH", "--omit-path", "--withhold-path")

		allowing, omitting := moving(), moving()
		allowing.AllowUnread, omitting.OmitPaths = []string{"~/" + file}, []string{file}
		exported(t, s, omitting)
		b, result := exported(t, s, allowing)
		equal(t, "the unscrubbed files", result.UnscrubbedFiles, []string{"witness/move/end/" + file})
		if err := export.Screen(b, redact.NewScanner(redact.Identity{}), export.Allowance{}); err != nil {
			t.Errorf("the bundle forgot what was allowed: %v", err)
		}
		allowing.AllowUnread = []string{"Documents/typo"}
		refused(t, s, allowing, "not in the capture")
	}
}

func TestScreenshotsThatMayShowARespelledValueAreLeftOut(t *testing.T) {
	redacting := moving()
	redacting.Redact = []redact.Pair{{Old: "Grace Hopper", New: "Jo Doe"}}
	titled := editing()
	titled.Steps[2].Input = []action.Action{{Kind: action.Type, Text: "Monday", Window: &action.Window{Title: "ada@lovelace: ~"}}}
	for name, c := range map[string]struct {
		session session
		options export.Options
	}{
		"--redact":         {editing(), redacting},
		"the home":         {editing("Documents/list", "/home/ada/x"), moving()},
		"a window's title": {titled, moving()},
	} {
		c.session.Steps[2].Screenshot = []byte("png")
		b, result := exported(t, c.session, c.options)
		equal(t, name, b.Tasks[0].After == nil, true)
		contains(t, strings.Join(result.Limitations, "\n"), "screenshots are left out")
	}
}

func TestTheExportersOwnHomeIsRespelledToo(t *testing.T) {
	options := moving()
	options.Exporter = redact.Identity{User: "grace", Host: "navy-mark1", Home: "/home/grace"}
	b, _ := exported(t, editing("Documents/list", "/home/grace/x on navy-mark1"), options)
	nowhere(t, b, "grace", "navy")
}

func TestTheNamesOfPrivateFilesStayOutOfTheBundle(t *testing.T) {
	s, options := editing("Documents/own/divorce.txt", "x"), moving()
	s.Steps[2].Home = s.Steps[2].Home.With(files("Downloads/diagnosis.pdf", "x"))
	options.OmitPaths = []string{"Documents/own"}
	b, result := exported(t, s, options)
	nowhere(t, b, "divorce", "diagnosis")
	contains(t, strings.Join(result.UnseededFiles, " "), "Documents/own/divorce.txt", "Downloads/diagnosis.pdf")
}
