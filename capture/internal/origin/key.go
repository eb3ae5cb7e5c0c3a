package origin

import (
	"bytes"
	"crypto/sha1"
	"encoding/base64"
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rea/internal/host/dpkg"
)

// repositoryKey returns the key that apt checks an index against, or nil if it checks none.
func repositoryKey(index dpkg.Stanza) []byte {
	if index.Get("Trusted") != "yes" {
		return nil
	}
	sourcesFile, position := cutLast(index.Get("Sourcesentry"), ":")
	signedBy := signedBy(sourcesFile, position)
	if strings.HasPrefix(signedBy, "-----BEGIN") {
		return []byte(signedBy + "\n")
	}
	keyrings := strings.FieldsFunc(signedBy, func(r rune) bool { return strings.ContainsRune(", \n", r) })
	keyrings = slices.DeleteFunc(keyrings, func(word string) bool { return !filepath.IsAbs(word) })
	if len(keyrings) == 0 {
		etc := strings.TrimSuffix(filepath.Dir(sourcesFile), "/sources.list.d")
		keyrings, _ = filepath.Glob(filepath.Join(etc, "trusted.gpg.d", "*"))
		keyrings = append(keyrings, filepath.Join(etc, "trusted.gpg"))
	}
	signature := releaseSignature(index)
	for _, file := range keyrings {
		if key, err := os.ReadFile(file); err == nil && issued(key, signature) {
			return key
		}
	}
	return nil
}

func cutLast(s, separator string) (before, after string) {
	i := strings.LastIndex(s, separator)
	return s[:max(i, 0)], s[i+1:]
}

var signedByOption = regexp.MustCompile(`\[[^]]*\bsigned-by=([^] ]+)`)

// signedBy returns that option of one entry of a sources file. apt counts the lines of a .list, and the stanzas of a .sources.
func signedBy(file, position string) string {
	text, _ := os.ReadFile(file)
	n, _ := strconv.Atoi(position)
	if strings.HasSuffix(file, ".sources") {
		for entry := range dpkg.Stanzas(string(text)) {
			if entry.Get("Types") == "" {
				continue
			}
			if n--; n == 0 {
				return entry.Get("Signed-By")
			}
		}
		return ""
	}
	if lines := strings.Split(string(text), "\n"); 1 <= n && n <= len(lines) {
		if match := signedByOption.FindStringSubmatch(lines[n-1]); match != nil {
			return match[1]
		}
	}
	return ""
}

// releaseSignature returns the OpenPGP packets that sign the repository of an index.
func releaseSignature(index dpkg.Stanza) []byte {
	file := index.Get("Filename")
	prefix, _ := cutLast(file, strings.ReplaceAll(index.Get("MetaKey"), "/", "_"))
	signed, err := os.ReadFile(prefix + "InRelease")
	if err != nil {
		signed, _ = os.ReadFile(prefix + "Release.gpg")
	}
	if at := bytes.Index(signed, []byte("-----BEGIN PGP SIGNATURE")); at >= 0 {
		signed = signed[at:]
	}
	return dearmor(signed)
}

// issued reports whether a signature names one of a keyring's keys. apt has already verified it.
func issued(keyring, signature []byte) bool {
	const publicKey, publicSubkey = 6, 14
	for rest := dearmor(keyring); len(rest) > 0; {
		var tag byte
		var body []byte
		if tag, body, rest = nextPacket(rest); tag != publicKey && tag != publicSubkey {
			continue
		}
		fingerprint := sha1.Sum(append(binary.BigEndian.AppendUint16([]byte{0x99}, uint16(len(body))), body...))
		if bytes.Contains(signature, fingerprint[12:]) {
			return true
		}
	}
	return false
}

// nextPacket splits off one packet, as RFC 4880 section 4.2 frames it. A damaged one ends the data.
func nextPacket(data []byte) (tag byte, body, rest []byte) {
	var head [6]byte
	copy(head[:], data)
	var start, size int
	switch tag = head[0] & 0x3f; {
	case head[0]&0x40 == 0:
		tag, start = tag>>2, 1+1<<(tag&3)
		for _, b := range head[1:min(start, 5)] {
			size = size<<8 | int(b)
		}
	case head[1] < 192:
		start, size = 2, int(head[1])
	case head[1] < 224:
		start, size = 3, int(head[1]-192)<<8+int(head[2])+192
	default:
		start, size = 6, int(binary.BigEndian.Uint32(head[2:]))
	}
	if size < 0 || size > len(data)-start {
		return 0, nil, nil
	}
	return tag, data[start : start+size], data[start+size:]
}

// dearmor decodes the blocks of an ASCII-armoured file, and returns a binary one as it is.
func dearmor(data []byte) []byte {
	if len(data) == 0 || data[0]&0x80 != 0 {
		return data
	}
	var packets []byte
	var block strings.Builder
	for line := range strings.Lines(string(data)) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "-----"):
			decoded, _ := base64.StdEncoding.DecodeString(block.String())
			if strings.HasPrefix(line, "-----END") {
				packets = append(packets, decoded...)
			}
			block.Reset()
		case !strings.Contains(line, ":") && !strings.HasPrefix(line, "="):
			block.WriteString(line)
		}
	}
	return packets
}
