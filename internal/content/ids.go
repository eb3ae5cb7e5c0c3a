package content

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

var serial = regexp.MustCompile(`^(?:[A-Za-z_\-]{0,12}[0-9]+|\{?[0-9A-Fa-f\-]{16,}\}?)$`)

// Reference starts the text of an attribute that points at another element.
const Reference = "→ "

// Serial reports whether text looks like an id that a program gave out: 7, O12 or a UUID.
func Serial(text string) bool { return serial.MatchString(text) }

// FreshID returns an id of the same shape that is unlikely to be in use.
func FreshID(id string) string {
	if len(id) < 16 {
		return id + "900"
	}
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0' + (r-'0'+1)%10
		}
		return r
	}, id)
}

// BytesDigest is the text of an [Opaque] node.
func BytesDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:16])
}
