package harbor

import (
	"bytes"
	"debug/elf"
	"os"
	"slices"

	"rea/internal/fault"
)

const staticHint = "`CGO_ENABLED=0 go install ./cmd/rea` builds a static one"

// A binary is the rea that an image gets.
type binary struct {
	data         []byte
	architecture string
	static       bool
}

var (
	machines = map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}
	// A plain `go install` links to these, which every Debian and Ubuntu image has.
	glibc = []string{"libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "libresolv.so.2"}
)

func readBinary(name string) (*binary, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fault.Unavailable("cannot read the rea binary for the image: %w", err)
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, fault.Invalid("%s is not a Linux program: %w", name, err)
	}
	libraries, err := file.ImportedLibraries()
	if err != nil {
		return nil, err
	}
	for _, library := range libraries {
		if !slices.Contains(glibc, library) {
			return nil, fault.Unavailable("this rea is not static: it needs %s, which an image would lack", library).WithHint(staticHint)
		}
	}
	return &binary{data: data, architecture: machines[file.Machine], static: len(libraries) == 0}, nil
}

// write puts the binary at each name. The tasks share one copy where the file system allows.
func (b *binary) write(root *os.Root, names []string) error {
	for i, name := range names {
		if i > 0 && root.Link(names[0], name) == nil {
			continue
		}
		if err := root.WriteFile(name, b.data, 0o755); err != nil {
			return err
		}
	}
	return nil
}
