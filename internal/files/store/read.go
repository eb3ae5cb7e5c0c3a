// Package store keeps bytes under their SHA-256, as content/<digest> or,
// compressed, as content/<digest>.zst.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"github.com/klauspost/compress/zstd"
)

// Folder is where a capture keeps its objects.
const Folder = "content"

// MaxObject is the most plain bytes that an object may hold.
const MaxObject = 1 << 30

const (
	compressed = ".zst"
	maxWindow  = 32 << 20
)

// Sum is the SHA-256 of an object's plain bytes.
type Sum = [sha256.Size]byte

// Reader reads objects from a folder that it does not trust.
type Reader struct{ root *os.Root }

// NewReader reads the objects of the capture at dir.
func NewReader(dir *os.Root) (*Reader, error) {
	root, err := dir.OpenRoot(Folder)
	if err != nil {
		return nil, err
	}
	return &Reader{root}, nil
}

// Close releases the folder.
func (r *Reader) Close() error { return r.root.Close() }

// Read returns an object's plain bytes, of which there may be at most limit.
func (r *Reader) Read(sum Sum, limit int64) ([]byte, error) {
	var buf bytes.Buffer
	if _, err := r.Copy(&buf, sum, limit); err != nil {
		return nil, err
	}
	return buf.Bytes(), nil
}

// Copy writes an object's plain bytes to w, and fails if they are more than limit or do not hash to sum.
func (r *Reader) Copy(w io.Writer, sum Sum, limit int64) (int64, error) {
	name := hex.EncodeToString(sum[:])
	hash := sha256.New()
	n, err := r.copy(io.MultiWriter(hash, w), name, min(limit, MaxObject))
	if err == nil && Sum(hash.Sum(nil)) != sum {
		err = errors.New("its bytes do not hash to its name")
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// Not wrapped: a lost object must never pass for a file that did not exist.
		return 0, fmt.Errorf("object %s/%s is missing", Folder, name)
	case err != nil:
		return 0, fmt.Errorf("object %s/%s is damaged: %w", Folder, name, err)
	}
	return n, nil
}

var (
	chunks   = sync.Pool{New: func() any { return new([64 << 10]byte) }}
	decoders = sync.Pool{New: func() any {
		dec, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		return dec
	}}
)

func (r *Reader) copy(w io.Writer, name string, limit int64) (int64, error) {
	f, err := OpenRegular(r.root, name)
	var plain io.Reader = f
	if errors.Is(err, fs.ErrNotExist) {
		if f, err = OpenRegular(r.root, name+compressed); err == nil {
			dec := decoders.Get().(*zstd.Decoder)
			defer decoders.Put(dec)
			_ = dec.Reset(f) // a bad header comes back from the first read
			plain = dec
		}
	}
	if err != nil {
		return 0, err
	}
	defer f.Close()
	chunk := chunks.Get().(*[64 << 10]byte)
	defer chunks.Put(chunk)
	n, err := io.CopyBuffer(w, io.LimitReader(plain, limit+1), chunk[:])
	if err == nil && n > limit {
		err = fmt.Errorf("it holds more than %d bytes", limit)
	}
	return n, err
}

// OpenRegular opens a regular file, and does not wait on a FIFO in its place.
func OpenRegular(root *os.Root, name string) (*os.File, error) {
	f, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = f.Close()
		return nil, errors.New("it is not a regular file")
	}
	return f, nil
}
