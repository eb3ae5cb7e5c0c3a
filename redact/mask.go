package redact

import "strings"

// telltale is how much of a secret is hidden wherever it shows: a message may
// cut a token short, and a document shows a key line by line.
const telltale = 12

// A Mask hides secrets in text that is about to be shown.
type Mask struct {
	// pieces holds, by length, each stretch of telltale bytes and each shorter secret.
	pieces map[int]map[string]bool
}

// Masker returns the Mask for the secrets among findings.
func Masker(findings []Finding) *Mask {
	m := &Mask{pieces: map[int]map[string]bool{}}
	for _, f := range findings {
		if f.secret == nil {
			continue
		}
		secret := *f.secret
		length := min(len(secret), telltale)
		if m.pieces[length] == nil {
			m.pieces[length] = map[string]bool{}
		}
		for end := length; end <= len(secret); end++ {
			m.pieces[length][secret[end-length:end]] = true
		}
	}
	return m
}

// Replace returns text with <secret> in place of each secret, or part of one.
func (m *Mask) Replace(text string) string {
	if len(m.pieces) == 0 {
		return text
	}
	var out strings.Builder
	hiddenTo := 0
	for at := range len(text) {
		opens := at >= hiddenTo
		for length, pieces := range m.pieces {
			if end := at + length; end <= len(text) && pieces[text[at:end]] {
				hiddenTo = max(hiddenTo, end)
			}
		}
		if at >= hiddenTo {
			out.WriteByte(text[at])
		} else if opens {
			out.WriteString("<secret>")
		}
	}
	return out.String()
}
