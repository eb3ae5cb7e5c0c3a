package leaks

import (
	"regexp"
	"strings"
)

var (
	// placeholder is what a manual or a template has where the secret would go.
	placeholder = regexp.MustCompile(`(?i)(?:^|[^a-z0-9])(?:your|my|insert|replace|enter|example|sample|dummy|fake)[-_. ]?(?:\w+[-_. ])?(?:access|api|auth|pass|secret|token|key|user)` +
		`|[-_]here$|placeholder|change[-_]?me|redacted|\*{4}|\.{3}|^[<\[{$%].*[>\]}%]$`)
	// capitals are a variable's name, as in "Bearer ACCESS_TOKEN".
	capitals = regexp.MustCompile(`^\$?[A-Z]+(?:_[A-Z]+)+$|^\$[A-Z]+$|^(?i:user(?:name)?:pass(?:word)?|(?:access|api)?[-_]?(?:token|key))$`)
	// keyBody is a line of a key's base64. A text about keys names the first and the last line, but has none.
	keyBody = regexp.MustCompile(`[A-Za-z0-9+/]{32}`)
	// credentialName is a word that makes a name such as "dropbox_token" that of a credential.
	credentialName = regexp.MustCompile(`(?i)key|token|secret|pass|pwd|auth|cred|api`)
)

// isLookalike reports whether what a rule matched only stands where a secret would.
func (r *rule) isLookalike(secret string) bool {
	if strings.HasPrefix(secret, "-----") {
		return !keyBody.MatchString(secret)
	}
	// A real password that holds such a word also holds a digit, as a rule.
	return capitals.MatchString(secret) || strings.Contains(strings.ToLower(secret), "xxxxxxxx") ||
		placeholder.MatchString(secret) && !strings.ContainsAny(secret, "0123456789")
}

// guesses reports whether a match is no more than a hint. Many rules take any
// value of the right length after a company's name, such as the profile name in
// a contact list's "LinkedIn,adalovelace1815".
func (r *rule) guesses(match, secret string) bool {
	name, _, _ := strings.Cut(match, secret)
	return r.generic() || r.assignment && !credentialName.MatchString(name)
}
