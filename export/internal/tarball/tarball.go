// Package tarball looks into the tar archive that an application comes in.
package tarball

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"rea/internal/fault"
)

// A compression is known by a file's first bytes, or else by its name.
type compression struct {
	magic    string
	suffixes []string
	// unpacker is the package that tar needs for it, unless every system has that.
	unpacker string
	open     func(io.Reader) (io.Reader, error)
}

var compressions = []compression{
	{"\x1f\x8b", []string{".gz", ".tgz"}, "", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{"BZh", []string{".bz2", ".tbz", ".tbz2"}, "bzip2", func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }},
	{"\xfd7zXZ", []string{".xz", ".txz"}, "xz-utils", func(r io.Reader) (io.Reader, error) { return xz.NewReader(r) }},
	{"\x28\xb5\x2f\xfd", []string{".zst", ".tzst"}, "zstd", func(r io.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	}},
	{"", []string{".tar"}, "", func(r io.Reader) (io.Reader, error) { return r, nil }},
}

func sniff(r *bufio.Reader) compression {
	head, _ := r.Peek(8) // A shorter file fails as a plain tar.
	return compressions[slices.IndexFunc(compressions, func(c compression) bool { return bytes.HasPrefix(head, []byte(c.magic)) })]
}

// Unpackers are the packages that tar may need for the archive at url. file is a copy of it, or "".
func Unpackers(file, url string) []string {
	possible := compressions
	name, _, _ := strings.Cut(url, "?")
	if f, err := os.Open(file); err == nil {
		defer f.Close()
		possible = []compression{sniff(bufio.NewReader(f))}
	} else if at := slices.IndexFunc(possible, func(c compression) bool { return slices.Contains(c.suffixes, path.Ext(name)) }); at >= 0 {
		possible = possible[at : at+1]
	}
	var packages []string
	for _, c := range possible {
		if c.unpacker != "" {
			packages = append(packages, c.unpacker)
		}
	}
	return packages
}

// Find returns the archive's file that was unpacked to program: the one whose path ends most like it.
func Find(file, program string) (string, error) {
	names, err := files(file)
	if err != nil {
		return "", fault.Invalid("%s is not a tar archive, plain or in gzip, bzip2, xz or zstd: %w", file, err).At("--package-file")
	}
	best, longest := "", 0
	for _, name := range names {
		// The top folder may have been renamed, so among equals the shallowest is the likeliest.
		if n := sharedEnd(name, program); n > longest || n == longest && strings.Count(name, "/") < strings.Count(best, "/") {
			best, longest = name, n
		}
	}
	if best == "" {
		return "", fault.Invalid("%s has no file called %s", file, path.Base(program)).At("--package-file").
			WithHint(`name the tarball that the application was unpacked from, or its "program" with --download-install`)
	}
	return best, nil
}

// sharedEnd counts the last elements that two paths have in common.
func sharedEnd(a, b string) (n int) {
	as, bs := strings.Split(a, "/"), strings.Split(path.Clean(b), "/")
	for n < min(len(as), len(bs)) && as[len(as)-1-n] == bs[len(bs)-1-n] {
		n++
	}
	return n
}

func files(file string) ([]string, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	packed := bufio.NewReader(f)
	plain, err := sniff(packed).open(packed)
	if err != nil {
		return nil, err
	}
	var names []string
	for archive := tar.NewReader(plain); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return names, nil
		}
		if err != nil {
			return nil, err
		}
		if entry.Typeflag != tar.TypeDir {
			names = append(names, strings.TrimPrefix(path.Clean(entry.Name), "/"))
		}
	}
}
