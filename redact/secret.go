package redact

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"rea/internal/fault"
	"rea/redact/internal/nested"
)

// The length of a build secret, in characters.
const shortestSecret, longestSecret = 8, 1024

// A Secret is a password that rea types for the user, who names it by a handle.
// It prints as <secret:HANDLE>.
type Secret struct {
	Handle string
	Value  string `json:"-"`
}

func (s Secret) String() string { return "<secret:" + s.Handle + ">" }

// LoadSecrets reads the user's build secrets, which are the files in
// ~/.config/rea/build-secrets. The folder need not exist.
func LoadSecrets() ([]Secret, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return nil, nil //nolint:nilerr // with no home there are no secrets
	}
	dir := filepath.Join(config, "rea", "build-secrets")
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	secrets := make([]Secret, len(entries))
	for i, entry := range entries {
		if secrets[i], err = loadSecret(filepath.Join(dir, entry.Name())); err != nil {
			return nil, err
		}
	}
	return secrets, nil
}

func loadSecret(path string) (Secret, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Secret{}, err
	}
	if !info.Mode().IsRegular() || info.Mode().Perm()&0o077 != 0 {
		return Secret{}, fault.Invalid("the build secret %s is not a private file", path).WithHint("chmod 600 it, or move it away")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Secret{}, err
	}
	value := strings.TrimRight(string(data), "\r\n")
	if n := utf8.RuneCountInString(value); n < shortestSecret || n > longestSecret {
		return Secret{}, fault.Invalid("the build secret %s must have %d to %d characters", path, shortestSecret, longestSecret)
	}
	return Secret{Handle: filepath.Base(path), Value: value}, nil
}

// Mask writes each secret in text as <secret:HANDLE>, in any encoding that a scan would find.
func (s *Scanner) Mask(text string) string {
	for _, n := range s.secrets {
		text = strings.ReplaceAll(text, n.text, n.secret.String())
	}
	return text
}

// A needle is one encoding of a secret.
type needle struct {
	secret Secret
	text   string
}

func (s Secret) needles() []needle {
	var texts []string
	for _, spell := range spellings {
		texts = append(texts, spell(s.Value))
	}
	for _, raw := range [][]byte{[]byte(s.Value), wide(s.Value)} {
		digits := hex.EncodeToString(raw)
		texts = append(texts, string(raw), digits, strings.ToUpper(digits))
		texts = append(texts, base64Cores(base64.RawStdEncoding, raw)...)
		texts = append(texts, base64Cores(base64.RawURLEncoding, raw)...)
	}
	slices.Sort(texts)
	var needles []needle
	for _, text := range slices.Compact(texts) {
		if text != "" {
			needles = append(needles, needle{s, text})
		}
	}
	return needles
}

// base64Cores returns the characters that raw alone decides, at each of the
// three places where it can start in a longer text.
func base64Cores(encoding *base64.Encoding, raw []byte) []string {
	var cores []string
	for shift := range 3 {
		encoded := encoding.EncodeToString(append(make([]byte, shift), raw...))
		first, last := (shift*8+5)/6, (shift+len(raw))*8/6
		cores = append(cores, encoded[min(first, last):last])
	}
	return cores
}

var joinLines = strings.NewReplacer("\r", "", "\n", "")

func (s *search) findBuildSecrets(at nested.Place, text string) {
	if len(s.secrets) == 0 {
		return
	}
	joined := joinLines.Replace(text)
	for _, n := range s.secrets {
		if !strings.Contains(text, n.text) && !strings.Contains(joined, n.text) {
			continue
		}
		if s.first("secret", n.text) {
			s.values = append(s.values, n.text)
		}
		if s.first("handle", n.secret.Handle) {
			s.findings = append(s.findings, Finding{Class: ClassBuildSecret, Kind: n.secret.String(), Place: at.String(), secret: &n.text})
		}
	}
}
