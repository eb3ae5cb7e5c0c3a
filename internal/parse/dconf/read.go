package dconf

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"rea/internal/parse/limit"
)

// A GVDB file is a header, then a hash table whose items each hold a piece of
// a path, the index of the item that holds the piece before, and a value.
const (
	signature  = "GVariant"
	headerSize = 24
	itemSize   = 24
	noParent   = 0xffffffff

	// Items may share bytes and a byte may print as hundreds, so a small file
	// could otherwise spell a huge text.
	maxText     = 8 << 20
	maxKeySize  = 4096
	maxKeyDepth = 128
)

var (
	le = binary.LittleEndian

	errBadFile  = limit.Damaged("the dconf database is cut short or corrupt")
	errTooLarge = limit.CannotGrade("the dconf keys hold more than %d bytes", maxText)
)

// Is reports whether data opens as a database does. A text may open with the word too,
// but not with a version after it.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte(signature+"\x00")) }

// Read returns every key of a database.
func Read(gvdb []byte) (Keys, error) {
	items, ok := rootItems(gvdb)
	if !ok {
		return nil, errBadFile
	}
	keys, spent := Keys{}, 0
	for at := 0; at+itemSize <= len(items); at += itemSize {
		item := items[at : at+itemSize]
		if item[14] != 'v' {
			continue
		}
		key, keyOK := itemKey(gvdb, items, item)
		value, valueOK := pointed(gvdb, item[16:])
		if !keyOK || !valueOK {
			return nil, errBadFile
		}
		if spent += len(key) + len(value); spent > maxText {
			return nil, errTooLarge
		}
		text, ok := printVariant(value, 0)
		if !ok {
			return nil, errBadFile
		}
		if spent += len(text); spent > maxText {
			return nil, errTooLarge
		}
		keys[key] = text
	}
	return keys, nil
}

func u32(b []byte, at int) int { return int(le.Uint32(b[at:])) }

func span(data []byte, start, end int) ([]byte, bool) {
	if start < 0 || start > end || end > len(data) {
		return nil, false
	}
	return data[start:end], true
}

// pointed returns the bytes between the two offsets that open pointer.
func pointed(gvdb, pointer []byte) ([]byte, bool) {
	return span(gvdb, u32(pointer, 0), u32(pointer, 4))
}

func rootItems(gvdb []byte) ([]byte, bool) {
	if len(gvdb) < headerSize || !bytes.HasPrefix(gvdb, []byte(signature)) {
		return nil, false
	}
	table, _ := pointed(gvdb, gvdb[16:])
	return tableItems(table)
}

func tableItems(table []byte) ([]byte, bool) {
	if len(table) < 8 {
		return nil, false
	}
	bloomWords, buckets := u32(table, 0)&(1<<27-1), u32(table, 4)
	return span(table, 8+4*(bloomWords+buckets), len(table))
}

func itemKey(gvdb, items, item []byte) (string, bool) {
	var key string
	for range maxKeyDepth {
		start, parent := u32(item, 8), u32(item, 4)
		piece, ok := span(gvdb, start, start+int(le.Uint16(item[12:])))
		if key = string(piece) + key; !ok || len(key) > maxKeySize {
			break
		}
		if parent == noParent {
			return key, validKey(key) && utf8.ValidString(key)
		}
		if item, ok = span(items, parent*itemSize, (parent+1)*itemSize); !ok {
			break
		}
	}
	return "", false
}
