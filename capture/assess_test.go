package capture

import (
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/testkit/samplepdf"
)

func TestOnlyWhatNoReaderTakesCountsAsUnread(t *testing.T) {
	home := memfs.Files{"a.pdf": samplepdf.Build("", samplepdf.Text("Rules")), "a.csv": []byte("J\xfcrgen;4\n"), "a.bin": []byte("\x00\x01")}
	for name := range home {
		if got := allUnread(home, []string{name}); got != (name == "a.bin") {
			t.Errorf("%s is unread: %v", name, got)
		}
	}
}
