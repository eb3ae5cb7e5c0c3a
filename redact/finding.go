package redact

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// Class says how much a Finding matters.
type Class string

// The classes of Finding, the gravest first.
const (
	// ClassBuildSecret is a secret that the user gave rea to type. It cannot be allowed.
	ClassBuildSecret Class = "build secret"
	// ClassSecret has the shape of a known issuer's credential.
	ClassSecret Class = "secret"
	// ClassUnread is an archive, or a locked file, that could not be opened.
	ClassUnread Class = "unread"
	// ClassPossibleSecret only has a telling name or looks random.
	ClassPossibleSecret Class = "possible secret"
	// ClassPersonal is an e-mail address, a login, a full name or an author.
	ClassPersonal Class = "personal data"
	// ClassUnscanned is a part that holds no text to search, such as a picture.
	ClassUnscanned Class = "unscanned"
)

// A Finding is something that a person should see before they share a file.
type Finding struct {
	// ID names a secret. It follows from the rule and the value alone, so it is
	// the same in every export, and in every copy of the file.
	ID    string `json:"id,omitempty"`
	Class Class  `json:"class"`
	// Kind is the rule, the kind of personal data, or why the part is unscanned.
	Kind string `json:"kind"`
	File string `json:"file"`
	// Place is a zip entry, a table's column or a line; it may be empty.
	Place string `json:"place,omitempty"`
	// Value is only set for personal data, which the user needs in order to redact it.
	Value string `json:"value,omitempty"`

	// secret is behind a pointer so that no way of printing a Finding shows it.
	secret *string
}

// Stops reports whether the finding keeps its file from being shared, given the
// ids that the user has allowed.
func (f Finding) Stops(allowed ...string) bool {
	return f.Class == ClassBuildSecret || f.Class == ClassSecret && !slices.Contains(allowed, f.ID)
}

// String is one line for a terminal.
func (f Finding) String() string {
	text := f.File
	if f.Place != "" {
		text += " (" + f.Place + ")"
	}
	text += ": " + f.Kind
	switch {
	case f.ID != "":
		return text + ", id " + f.ID
	case f.Value != "":
		return fmt.Sprintf("%s %q", text, f.Value)
	}
	return text
}

// findingID keeps 32 bits: enough to tell findings apart, too few to identify a key.
func findingID(rule, value string) string {
	sum := sha256.Sum256([]byte(rule + "\x00" + value))
	return hex.EncodeToString(sum[:4])
}
