// Package compression unpacks and packs the formats that compress one stream of
// bytes: gzip, bzip2, xz, Zstandard, LZ4 and Mozilla's variant of LZ4.
package compression

import (
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	bzip2writer "github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"rea/internal/parse/limit"
)

// A Method is one way to compress.
type Method struct {
	Name string
	// extensions end the names of its files.
	extensions []string

	opens  func(data []byte) bool
	reader func(data []byte, most int) (io.Reader, error)
	writer func(io.Writer) (io.WriteCloser, error)
}

func opening(magic string) func([]byte) bool {
	return func(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }
}

// After its level, a bzip2 stream has a block or its end. "BZh" alone could open a text.
var bzip2Opening = regexp.MustCompile(`^BZh[1-9](1AY&SY|\x17rE8P)`)

// Methods are all that the package knows.
var Methods = []*Method{
	{
		Name:       "gzip",
		extensions: []string{".gz", ".tgz"},
		opens:      opening("\x1f\x8b\x08"),
		reader:     func(data []byte, _ int) (io.Reader, error) { return gzip.NewReader(bytes.NewReader(data)) },
		writer:     func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	},
	{
		Name:       "bzip2",
		extensions: []string{".bz2", ".tbz2"},
		opens:      func(data []byte) bool { return bzip2Opening.Match(data[:min(len(data), 10)]) },
		reader:     func(data []byte, _ int) (io.Reader, error) { return bzip2.NewReader(bytes.NewReader(data)), nil },
		writer:     func(w io.Writer) (io.WriteCloser, error) { return bzip2writer.NewWriter(w, nil) },
	},
	{
		Name:       "xz",
		extensions: []string{".xz", ".txz"},
		opens:      opening("\xfd7zXZ\x00"),
		reader:     func(data []byte, _ int) (io.Reader, error) { return xz.NewReader(bytes.NewReader(data)) },
		writer:     func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) },
	},
	{
		Name:       "Zstandard",
		extensions: []string{".zst", ".tzst"},
		opens:      opening("\x28\xb5\x2f\xfd"),
		reader: func(data []byte, _ int) (io.Reader, error) {
			// With a concurrency of 1 the decoder starts no goroutine, so it need not be closed.
			return zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1))
		},
		writer: func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) },
	},
	{
		Name:   "LZ4",
		opens:  opening("\x04\x22\x4d\x18"),
		reader: func(data []byte, _ int) (io.Reader, error) { return lz4.NewReader(bytes.NewReader(data)), nil },
		writer: func(w io.Writer) (io.WriteCloser, error) { return lz4.NewWriter(w), nil },
	},
	{
		Name:   "mozLz4",
		opens:  opening(mozMagic),
		reader: readMoz,
		writer: func(w io.Writer) (io.WriteCloser, error) { return &mozWriter{out: w}, nil },
	},
}

// Of returns the method by which data is compressed, or nil.
func Of(data []byte) *Method {
	for _, method := range Methods {
		if method.opens(data) {
			return method
		}
	}
	return nil
}

// Promised returns the method that a file's name stands for, or nil.
func Promised(name string) *Method {
	for _, method := range Methods {
		if slices.Contains(method.extensions, strings.ToLower(path.Ext(name))) {
			return method
		}
	}
	return nil
}

// Bare returns a name without an extension such as ".gz".
func Bare(name string) string {
	if Promised(name) == nil {
		return name
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

var errTooLarge = errors.New("too large")

// Unpack returns the bytes that data stands for, unless they are more than the policy allows.
func (m *Method) Unpack(data []byte, policy limit.Policy) ([]byte, error) {
	policy = policy.Filled()
	most := min(policy.ZipEntryBytes, max(policy.ZipRatioFloor, policy.ZipRatio*len(data)))
	var plain []byte
	reader, err := m.reader(data, most)
	if err == nil {
		plain, err = io.ReadAll(io.LimitReader(reader, int64(most)+1))
	}
	switch {
	case len(plain) > most || errors.Is(err, errTooLarge):
		return nil, limit.CannotGrade("the %s stream unpacks to more than %d bytes", m.Name, most)
	case err != nil:
		return nil, limit.Damaged("the " + m.Name + " stream is cut short or corrupt")
	}
	return plain, nil
}

// Pack compresses plain. The same bytes always give the same result.
func (m *Method) Pack(plain []byte) ([]byte, error) {
	var out bytes.Buffer
	writer, err := m.writer(&out)
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(plain)
	err = errors.Join(err, writer.Close())
	return out.Bytes(), err
}

// A mozLz4 file is this magic, the unpacked size in four bytes, and one LZ4 block.
const mozMagic = "mozLz40\x00"

func readMoz(data []byte, most int) (io.Reader, error) {
	body := data[len(mozMagic):]
	if len(body) < 4 {
		return nil, io.ErrUnexpectedEOF
	}
	size := int(binary.LittleEndian.Uint32(body))
	if size > most {
		return nil, errTooLarge
	}
	plain := make([]byte, size)
	if size == 0 {
		return bytes.NewReader(nil), nil
	}
	if n, err := lz4.UncompressBlock(body[4:], plain); err != nil || n != size {
		return nil, io.ErrUnexpectedEOF
	}
	return bytes.NewReader(plain), nil
}

type mozWriter struct {
	bytes.Buffer
	out io.Writer
}

func (w *mozWriter) Close() error {
	block := make([]byte, lz4.CompressBlockBound(w.Len()))
	// The pooled compressor of lz4.CompressBlock keeps state from earlier calls.
	n, err := new(lz4.Compressor).CompressBlock(w.Bytes(), block)
	if err == nil {
		header := binary.LittleEndian.AppendUint32([]byte(mozMagic), uint32(w.Len()))
		_, err = w.out.Write(append(header, block[:n]...))
	}
	return err
}
