// Package storyboard writes the screen after each step of a script, so that its author sees where it went astray.
package storyboard

import (
	"fmt"
	"os"
	"strings"

	"rea/internal/desktop/action"
	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
)

// Write makes the folder dir, which must be vacant. pictures[0] is the screen before the first step, and pictures[N] that
// after step N, each a PNG. One may be missing, where the next step followed at once.
func Write(dir string, steps []action.Action, pictures map[int][]byte) error {
	files := memfs.Files{}
	var index strings.Builder
	for n := range len(steps) + 1 {
		kind, line := "start", "(before the first step)"
		if n > 0 {
			kind, line = string(steps[n-1].Kind), steps[n-1].String()
		}
		name := fmt.Sprintf("%03d-%s.png", n, kind)
		if pictures[n] == nil {
			name = fmt.Sprintf("%03d", n)
		} else {
			files[name] = pictures[n]
		}
		fmt.Fprintf(&index, "%-22s %s\n", name, line)
	}
	files["steps.txt"] = []byte(index.String())
	return atomicfs.CreateDir(dir, func(root *os.Root) error { return atomicfs.WriteTree(root, ".", files) })
}
