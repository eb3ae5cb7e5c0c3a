package runs

import (
	"crypto/sha256"
	"fmt"
	"path"

	"rea/internal/files/memfs"
)

// FrameName names a PNG file after its bytes, so that a screen that is seen twice is kept once.
func FrameName(frame []byte) string {
	sum := sha256.Sum256(frame)
	return fmt.Sprintf("%x.png", sum[:12])
}

// nameFrames gives each step its frame's name under a folder. It returns the files by those names, and the last screen's.
func (m Media) nameFrames(folder string, steps []Step) (files memfs.Files, final string) {
	files = memfs.Files{}
	add := func(frame []byte) string {
		if frame == nil {
			return ""
		}
		name := path.Join(folder, FrameName(frame))
		files[name] = frame
		return name
	}
	for i := range min(len(steps), len(m.Frames)) {
		steps[i].Screenshot = add(m.Frames[i])
	}
	return files, add(m.Final)
}
