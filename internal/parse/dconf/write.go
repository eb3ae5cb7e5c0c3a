package dconf

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// Write returns a database that holds keys. The same keys give the same bytes.
func Write(keys Keys) ([]byte, error) {
	values := map[string][]byte{}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !validKey(key) || !utf8.ValidString(key) || len(key) > maxKeySize || strings.Count(key, "/") >= maxKeyDepth {
			return nil, fmt.Errorf("%q is not the path of a dconf key", key)
		}
		var ok bool
		if values[key], ok = parseVariant(keys[key]); !ok {
			return nil, fmt.Errorf("dconf key %s: %q is not a value as dconf prints one", key, keys[key])
		}
	}
	return newTable(values).bytes(), nil
}

// table is a GVDB hash table with an item for each key and each folder.
type table struct {
	values   map[string][]byte
	children map[string][]string
	paths    []string // by bucket
	index    map[string]uint32
}

func newTable(values map[string][]byte) *table {
	t := &table{values: values, children: map[string][]string{"/": nil}, index: map[string]uint32{}}
	t.paths = []string{"/"}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for linked := false; !linked; {
			parent := parentOf(name)
			_, linked = t.children[parent]
			t.children[parent] = append(t.children[parent], name)
			t.paths, name = append(t.paths, name), parent
		}
	}
	slices.SortStableFunc(t.paths, func(a, b string) int { return cmp.Compare(t.bucket(a), t.bucket(b)) })
	t.index[parentOf("/")] = noParent
	for i, name := range t.paths {
		t.index[name] = uint32(i)
	}
	return t
}

func parentOf(name string) string {
	parent, _ := path.Split(strings.TrimSuffix(name, "/"))
	return parent
}

// hash is djb2 over signed bytes.
func hash(name string) uint32 {
	sum := uint32(5381)
	for i := range len(name) {
		sum = sum*33 + uint32(int8(name[i]))
	}
	return sum
}

func (t *table) bucket(name string) int { return int(hash(name)) % len(t.paths) }

func (t *table) bytes() []byte {
	count := len(t.paths)
	end := headerSize + 8 + count*(4+itemSize)
	head := appendWords([]byte(signature), 0, 0, headerSize, end, 0, count)
	for bucket := range count {
		first, _ := slices.BinarySearchFunc(t.paths, bucket, func(name string, bucket int) int {
			return cmp.Compare(t.bucket(name), bucket)
		})
		head = appendWords(head, first)
	}
	file := make([]byte, end)
	for _, name := range t.paths {
		parent := parentOf(name)
		head = appendWords(head, int(hash(name)), int(t.index[parent]), len(file))
		head = le.AppendUint16(head, uint16(len(name)-len(parent)))
		file = padded(append(file, name[len(parent):]...), 8)
		kind, body := t.body(name)
		head = appendWords(append(head, kind, 0), len(file), len(file)+len(body))
		file = append(file, body...)
	}
	copy(file, head)
	return file
}

// body is a key's value, or the indexes of a folder's children.
func (t *table) body(name string) (kind byte, body []byte) {
	if value, isKey := t.values[name]; isKey {
		return 'v', value
	}
	for _, child := range t.children[name] {
		body = le.AppendUint32(body, t.index[child])
	}
	return 'L', body
}

func appendWords(data []byte, words ...int) []byte {
	for _, word := range words {
		data = le.AppendUint32(data, uint32(word))
	}
	return data
}
