package runs

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"rea/internal/files/memfs"
)

const witnessFrames = "witness-frames"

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

// ShareFrames makes each frame of the witness that another task's witness has too a second name of that file.
// It only saves space, so a file system without links is no error.
func (f Folder) ShareFrames(other Folder) {
	root, err := os.OpenRoot(filepath.Dir(f.Path("")))
	if err != nil {
		return
	}
	defer root.Close()
	own, theirs := path.Join(f.task.Name, witnessFrames), path.Join(other.task.Name, witnessFrames)
	entries, _ := fs.ReadDir(root.FS(), own)
	for _, entry := range entries {
		name, link := path.Join(own, entry.Name()), path.Join(own, ".link")
		// The other folder may be a stranger's, so its file is held to its name.
		if frame, _ := other.ReadFile(path.Join(witnessFrames, entry.Name())); FrameName(frame) == entry.Name() && root.Link(path.Join(theirs, entry.Name()), link) == nil {
			_ = root.Rename(link, name)
			_ = root.Remove(link) // It is still there if the two were one file already.
		}
	}
}
