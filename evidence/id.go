package evidence

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// ID names a content object: the SHA-256 of its plain bytes. The zero ID names none.
type ID [sha256.Size]byte

// Hash returns the ID of data.
func Hash(data []byte) ID { return sha256.Sum256(data) }

// String returns the digest in lower-case hexadecimal.
func (id ID) String() string { return hex.EncodeToString(id[:]) }

// IsZero reports whether id names no object.
func (id ID) IsZero() bool { return id == ID{} }

// MarshalJSON writes the digest as a string, and the zero ID as null.
func (id ID) MarshalJSON() ([]byte, error) {
	if id.IsZero() {
		return []byte("null"), nil
	}
	return append(hex.AppendEncode([]byte{'"'}, id[:]), '"'), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (id *ID) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*id = ID{}
		return nil
	}
	if len(data) == 2*len(id)+2 && data[0] == '"' {
		if _, err := hex.Decode(id[:], data[1:len(data)-1]); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%.80s is not a SHA-256 digest", data)
}
