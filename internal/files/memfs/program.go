package memfs

import "bytes"

// IsProgram reports whether a file should be executable. Files carry no modes, so as in agentenv its first bytes decide.
func IsProgram(data []byte) bool {
	return bytes.HasPrefix(data, []byte("#!")) || bytes.HasPrefix(data, []byte("\x7fELF"))
}
