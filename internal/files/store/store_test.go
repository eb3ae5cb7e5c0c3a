package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"rea/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	m.Run()
}

func newStore(t *testing.T) (folder string, w *Writer, r *Reader) {
	dir := t.TempDir()
	root := testenv.Must(os.OpenRoot(dir))
	defer root.Close()
	w = testenv.Must(Create(dir))
	r = testenv.Must(NewReader(root))
	t.Cleanup(func() { _, _ = w.Close(), r.Close() })
	return filepath.Join(dir, Folder), w, r
}

func fileOf(folder string, sum Sum) string {
	return testenv.Must(filepath.Glob(filepath.Join(folder, hex.EncodeToString(sum[:])+"*")))[0]
}

func streamed(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func TestWhatIsPutComesBackOrIsRefused(t *testing.T) {
	folder, w, r := newStore(t)
	rapid.Check(t, func(t *rapid.T) {
		data := bytes.Repeat(rapid.SliceOf(rapid.Byte()).Draw(t, "unit"), rapid.SampledFrom([]int{1, 2, 500, 9000}).Draw(t, "times"))
		var sum Sum
		for _, stream := range rapid.SliceOfN(rapid.Bool(), 1, 3).Draw(t, "streamed") {
			if stream {
				sum = testenv.Must(w.PutFunc(streamed(data)))
			} else {
				sum = testenv.Must(w.Put(data))
			}
		}
		if got, err := r.Read(sum, int64(len(data))); err != nil || sum != sha256.Sum256(data) || !bytes.Equal(got, data) {
			t.Fatalf("read back %d bytes of %d: %v", len(got), len(data), err)
		}
		if files := testenv.Must(os.ReadDir(folder)); len(files) != 1 {
			t.Fatalf("one object is %d files", len(files))
		}
		file := fileOf(folder, sum)
		damaged := append(testenv.Must(os.ReadFile(file)), 0)
		at := rapid.IntRange(0, len(damaged)-1).Draw(t, "at")
		if damaged[at] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit"); at < len(damaged)-1 {
			damaged = damaged[:len(damaged)-1]
		}
		if err := os.WriteFile(file, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		// A zstd header has bits that do not bear on the plain bytes.
		if got, err := r.Read(sum, MaxObject); err == nil && !bytes.Equal(got, data) {
			t.Fatal("damaged bytes were returned")
		}
		w.Remove(sum)
	})
}

func TestAFailedStreamLeavesNothing(t *testing.T) {
	folder, w, _ := newStore(t)
	failure := errors.New("half way")
	_, err := w.PutFunc(func(out io.Writer) error { return errors.Join(streamed([]byte("x"))(out), failure) })
	if files := testenv.Must(os.ReadDir(folder)); !errors.Is(err, failure) || errors.Is(err, ErrWrite) || len(files) != 0 {
		t.Errorf("err = %v, files = %v", err, files)
	}
}

func TestAStrangersObjectIsRefusedByName(t *testing.T) {
	data := make([]byte, 1<<20)
	outside := filepath.Join(t.TempDir(), "outside")
	if err := os.WriteFile(outside, data, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, replace := range map[string]func(file string) error{
		"missing":  func(string) error { return nil },
		"a FIFO":   func(file string) error { return syscall.Mkfifo(file, 0o600) },
		"a link":   func(file string) error { return os.Symlink(outside, strings.TrimSuffix(file, compressed)) },
		"a folder": func(file string) error { return os.Mkdir(file, 0o700) },
	} {
		folder, w, r := newStore(t)
		sum := testenv.Must(w.Put(data))
		file := fileOf(folder, sum)
		if err := errors.Join(os.Remove(file), replace(file)); err != nil {
			t.Fatal(err)
		}
		_, err := r.Read(sum, MaxObject)
		if err == nil || errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), hex.EncodeToString(sum[:])) {
			t.Errorf("%s: err = %v", name, err)
		}
	}
}

func TestAnObjectCannotExpandPastItsLimit(t *testing.T) {
	_, w, r := newStore(t)
	if _, err := r.Read(testenv.Must(w.Put(make([]byte, 8<<20))), 100); err == nil || !strings.Contains(err.Error(), "more than 100 bytes") {
		t.Errorf("err = %v", err)
	}
}

func TestANamedTempLeavesOnlyTheObject(t *testing.T) {
	folder, w, r := newStore(t)
	sum := sha256.Sum256([]byte("x"))
	for range 2 {
		named := testenv.Must(newNamedTemp(w.fd))
		if err := w.publish(named, sum, "", streamed([]byte("x"))(named)); err != nil {
			t.Fatal(err)
		}
	}
	if files := testenv.Must(os.ReadDir(folder)); len(files) != 1 || string(testenv.Must(r.Read(sum, 1))) != "x" {
		t.Errorf("files = %v", files)
	}
}
