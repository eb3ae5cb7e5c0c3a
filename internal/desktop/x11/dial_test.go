package x11

import (
	"encoding/binary"
	"os"
	"slices"
	"testing"
)

func authorityEntry(family uint16, fields ...string) []byte {
	entry := binary.BigEndian.AppendUint16(nil, family)
	for _, field := range fields {
		entry = append(binary.BigEndian.AppendUint16(entry, uint16(len(field))), field...)
	}
	return entry
}

func TestFindCookiePicksTheDisplaysOwn(t *testing.T) {
	self, _ := os.Hostname()
	file := slices.Concat(
		authorityEntry(256, "old-name", "0", cookieScheme, "renamed"),
		authorityEntry(256, self, "0", "XDM-AUTHORIZATION-1", "other scheme"),
		authorityEntry(256, self, "0", cookieScheme, "zero"),
		authorityEntry(256, "old-name", "1", cookieScheme, "one"),
		authorityEntry(0xffff, "", "2", cookieScheme, "wild"),
	)
	for number, want := range []string{"zero", "one", "wild", ""} {
		if got := findCookie(file, "", number); string(got) != want {
			t.Errorf("display %d: got %q, want %q", number, got, want)
		}
	}
	if got := findCookie(file[:len(file)-1], "", 2); got != nil {
		t.Errorf("a cut entry gave %q", got)
	}
}
