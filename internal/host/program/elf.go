package program

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rea/internal/desktop/guest"
)

// newestGlibc is the x of glibc 2.x in agentenv's computer.
const newestGlibc = 39

// A plain `go install` links to these, which every Debian and Ubuntu image has.
var glibc = []string{"libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "libresolv.so.2"}

// runsElsewhere says what the program needs that a computer would lack.
func runsElsewhere(file *elf.File) error {
	libraries, _ := file.ImportedLibraries() // A static program has neither table.
	symbols, _ := file.ImportedSymbols()
	for _, library := range libraries {
		if !slices.Contains(glibc, library) {
			return fmt.Errorf("it needs %s, which a computer would lack", library)
		}
	}
	for _, symbol := range symbols {
		if minor, err := strconv.Atoi(strings.TrimPrefix(symbol.Version, "GLIBC_2.")); err == nil && minor > newestGlibc {
			return fmt.Errorf("it needs glibc 2.%d, and a computer has 2.%d", minor, newestGlibc)
		}
	}
	return nil
}

// anonymous strips a program, and takes out the folders in which it was built. It changes data.
func anonymous(data []byte, file *elf.File, info *debug.BuildInfo) ([]byte, error) {
	var loaded uint64
	for _, segment := range file.Progs {
		loaded = max(loaded, segment.Off+segment.Filesz)
	}
	if loaded < 64 || loaded > uint64(len(data)) {
		return nil, errors.New("it is cut short")
	}
	// Symbols and debugging data lie past all that is loaded, as does the table of sections, which the header must then forget.
	data = data[:loaded]
	clear(data[0x28:0x30]) // e_shoff
	clear(data[0x3c:0x40]) // e_shnum and e_shstrndx
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-trimpath", Value: "true"}) {
		return data, nil
	}
	for _, section := range file.Sections {
		if strings.HasSuffix(section.Name, ".gopclntab") && section.Offset < loaded {
			blankSources(data, data[section.Offset:][:min(section.Size, loaded-section.Offset)])
		}
	}
	// rea's own texts name the homes of a computer, and /root as a part of pointers.
	home, _ := os.UserHomeDir()
	if strings.Count(home, "/") > 1 && home != guest.Home && home != "/home/agent" && bytes.Contains(data, []byte(home+"/")) {
		return nil, fmt.Errorf("it holds the path of your home, %s", home)
	}
	return data, nil
}

// blankSources overwrites the folders of the source files that Go lists for stack traces, and of the toolchain.
func blankSources(data, table []byte) {
	var toolchain []byte
	for name := range bytes.SplitSeq(table, []byte{0}) {
		name = bytes.TrimLeft(name, "\xff") // The first name follows a list of offsets.
		isSource := bytes.HasSuffix(name, []byte(".go")) || bytes.HasSuffix(name, []byte(".s"))
		if !isSource || name[0] != '/' || bytes.ContainsFunc(name, unicode.IsControl) {
			continue
		}
		if root, ok := bytes.CutSuffix(name, []byte("/src/runtime/proc.go")); ok {
			toolchain = bytes.Clone(root)
		}
		blank(name[:bytes.LastIndexByte(name, '/')])
	}
	// The runtime also keeps the toolchain's folder as a string. A short one, such as /go, names nobody and may be other text.
	for rest := data; bytes.Count(toolchain, []byte("/")) > 2; {
		at := bytes.Index(rest, toolchain)
		if at < 0 {
			return
		}
		blank(rest[at:][:len(toolchain)])
		rest = rest[at+len(toolchain):]
	}
}

func blank(text []byte) {
	for i := range text {
		text[i] = '_'
	}
}
