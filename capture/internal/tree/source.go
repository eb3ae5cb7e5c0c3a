package tree

import (
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// source is an open regular file, with its stat from before it was read.
type source struct {
	fd int
	stat
}

func (t *Tree) openFile(name string) (source, error) {
	fd, err := t.open(name, 0)
	if errors.Is(err, unix.ENOENT) {
		return source{}, errGone
	}
	if err != nil {
		return source{}, err
	}
	file := source{fd: fd}
	switch file.stat, err = file.fstat(); {
	case err != nil:
	case !file.isFile():
		err = errUnstable
	case file.size > t.cfg.MaxFileBytes:
		err = errTooLarge
	default:
		return file, nil
	}
	file.close()
	return source{}, err
}

func (s source) close() { _ = unix.Close(s.fd) }

// readAhead has the kernel start on the file, and does not wait for it.
func (s source) readAhead() { _ = unix.Fadvise(s.fd, 0, smallFile, unix.FADV_WILLNEED) }

func (s source) fstat() (stat, error) {
	var st unix.Stat_t
	err := unix.Fstat(s.fd, &st)
	return statOf(&st), err
}

func (s source) Read(p []byte) (int, error) {
	for {
		switch n, err := unix.Read(s.fd, p); {
		case errors.Is(err, unix.EINTR):
		case err == nil && n == 0:
			return 0, io.EOF
		default:
			return max(n, 0), err
		}
	}
}

func (s source) copyTo(w io.Writer) error { return s.verify(io.Copy(w, io.LimitReader(s, s.size+1))) }

// verify takes the outcome of reading the file, and fails unless it was one whole version.
func (s source) verify(n int64, err error) error {
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	after, err := s.fstat()
	if err == nil && (after != s.stat || n != s.size) {
		return errUnstable
	}
	return err
}

// readAll reads the file into buf, which has room for a byte more.
func (s source) readAll(buf []byte) ([]byte, error) {
	n, err := io.ReadAtLeast(s, buf[:s.size+1], max(int(s.size), 1))
	return buf[:n], s.verify(int64(n), err)
}
