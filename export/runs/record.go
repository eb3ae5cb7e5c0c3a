package runs

import "fmt"

// formatVersion is the version of the records that we write.
const formatVersion = 1

// A Stamp says which task a record was made for.
type Stamp struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// Stale reports whether the record was made for another task than the one with this hash.
func (s Stamp) Stale(hash string) bool { return s.SHA256 != hash }

// The kinds of Computer.
const (
	Local    = "local"    // rea's own sandbox
	Remote   = "url"      // a computer that was already running
	Agentenv = "agentenv" // one that agent-env deployed
)

// A Computer says where something ran. What a computer does not tell stays empty.
type Computer struct {
	Kind    string `json:"kind"`
	System  string `json:"system,omitempty"` // as in "Debian GNU/Linux 12 (bookworm)"
	Package string `json:"package,omitempty"`
	Version string `json:"application_version,omitempty"`
}

// String describes the computer in words that can follow "on".
func (c Computer) String() string {
	text := "a running computer"
	switch c.Kind {
	case Local:
		text = "rea's local computer"
	case Agentenv:
		text = "agentenv's computer"
	}
	switch {
	case c.System != "" && c.Version != "":
		return fmt.Sprintf("%s (%s, %s %s)", text, c.System, c.Package, c.Version)
	case c.System != "":
		return fmt.Sprintf("%s (%s)", text, c.System)
	}
	return text
}

// Media are the pictures of a witness or a run. Each may be nil.
type Media struct {
	Video      []byte // MP4
	Preview    []byte // GIF
	Screenshot []byte // PNG
	// Frames holds the screen before each step, and Final the one after the last, as PNG.
	Frames [][]byte
	Final  []byte
}
