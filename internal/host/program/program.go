// Package program makes the copy of rea that travels in a bundle or a Harbor task.
// The copy is stripped, and holds no path of the machine that built it.
package program

import (
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"

	"rea/internal/fault"
)

// Extension names the requests for content that a rea answers. One that lacks the name is too old to travel.
const Extension = "urn:rea:content/v1"

// BuildHint says how to get a rea that runs on any Linux.
const BuildHint = "`make build` gives a static one, and `GOARCH=arm64 make build` one for arm64"

const mainPackage = "rea/cmd/rea"

// A Program is a rea that is ready to travel.
type Program struct {
	Data []byte
	// Architecture is amd64 or arm64.
	Architecture string
	// Static is false for one that needs the C library of the system that it runs on.
	Static bool

	compress   sync.Once
	compressed []byte
}

// Running returns the running program, or nil if that is not rea. Tests put a small stand-in here.
var Running = sync.OnceValues(func() (*Program, error) {
	if info, ok := debug.ReadBuildInfo(); !ok || info.Path != mainPackage {
		return nil, nil
	}
	return Read("/proc/self/exe")
})

// Find returns the running program if it is rea, and else the rea on PATH.
func Find() (*Program, error) {
	if running, err := Running(); running != nil || err != nil {
		return running, err
	}
	file, err := exec.LookPath("rea")
	if err != nil {
		return nil, fault.Unavailable("these checks are graded with rea, so a copy of it must go with them, and there is none on PATH").
			WithHint("install rea, or put its folder on PATH")
	}
	return Read(file)
}

var machines = map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}

// Read makes a travelling copy of the rea in a file, which it does not run.
func Read(name string) (*Program, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fault.Invalid("%w", err)
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil || file.Class != elf.ELFCLASS64 || machines[file.Machine] == "" {
		return nil, fault.Invalid("%s is not a Linux program for amd64 or arm64", name).WithHint(BuildHint)
	}
	info, err := buildinfo.Read(bytes.NewReader(data))
	if err != nil || info.Path != mainPackage {
		return nil, fault.Invalid("%s is not rea", name).WithHint(BuildHint)
	}
	if !bytes.Contains(data, []byte(Extension)) || isOtherVersion(info) {
		return nil, fault.Invalid("%s is another version of rea, which may read files otherwise than this one", name).
			WithHint("build both from the same source")
	}
	if err := runsElsewhere(file); err != nil {
		return nil, fault.Unavailable("%s is not static: %w", name, err).WithHint(BuildHint)
	}
	if data, err = anonymous(data, file, info); err != nil {
		return nil, fault.Invalid("%s cannot be shared: %w", name, err).WithHint("build it with -trimpath, as `make build` does")
	}
	static := !slices.ContainsFunc(file.Progs, func(segment *elf.Prog) bool { return segment.Type == elf.PT_INTERP })
	return &Program{Data: data, Architecture: machines[file.Machine], Static: static}, nil
}

// isOtherVersion is false where either build does not know its version.
func isOtherVersion(theirs *debug.BuildInfo) bool {
	ours, ok := debug.ReadBuildInfo()
	if !ok || ours.Path != mainPackage {
		return false
	}
	a, _, _ := strings.Cut(ours.Main.Version, "+")
	b, _, _ := strings.Cut(theirs.Main.Version, "+")
	return strings.HasPrefix(a, "v") && strings.HasPrefix(b, "v") && a != b
}

// level is the last at which gzip gains much for its time.
const level = 7

// Compressed returns the program under gzip, which any Python can open. The same program gives the same bytes.
func (p *Program) Compressed() []byte {
	p.compress.Do(func() {
		// A gzip file may have several members, so each core can make some.
		pieces := slices.Collect(slices.Chunk(p.Data, 4<<20))
		var group errgroup.Group
		for i, piece := range pieces {
			group.Go(func() error {
				var member bytes.Buffer
				writer, _ := gzip.NewWriterLevel(&member, level) // The level is valid, and a buffer takes any write.
				_, _ = writer.Write(piece)
				_ = writer.Close()
				pieces[i] = member.Bytes()
				return nil
			})
		}
		_ = group.Wait()
		p.compressed = slices.Concat(pieces...)
	})
	return p.compressed
}
