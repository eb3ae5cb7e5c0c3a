package x11

import (
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"
)

// Camera reads the screen's pixels, through shared memory where the server allows it.
type Camera struct {
	conn *Conn

	mu      sync.Mutex
	segment shm.Seg
	shared  []byte
}

// NewCamera must be called before the connection is shared between goroutines.
func (c *Conn) NewCamera() (*Camera, error) {
	if c.screen.RootDepth != 24 || c.setup.ImageByteOrder != xproto.ImageOrderLSBFirst {
		return nil, fmt.Errorf("the X display has %d bits of colour, and screenshots need 24", c.screen.RootDepth)
	}
	camera := &Camera{conn: c}
	_ = camera.share() // A remote server cannot, and then the pixels come over the socket.
	return camera, nil
}

// share passes the server a memory file. A System V segment would not cross into a sandbox.
func (c *Camera) share() error {
	const attachFd = 6
	opcode, err := c.conn.Extension("MIT-SHM")
	if err != nil {
		return err
	}
	// Sealed, so that the server cannot shrink it under us.
	fd, err := unix.MemfdCreate("screen", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), "screen")
	defer file.Close()
	size := 4 * c.conn.Bounds().Dx() * c.conn.Bounds().Dy()
	if err := file.Truncate(int64(size)); err != nil {
		return err
	}
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK); err != nil {
		return err
	}
	if c.segment, err = shm.NewSegId(c.conn.X); err != nil {
		return err
	}
	request := []byte{opcode, attachFd, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0}
	xgb.Put32(request[4:], uint32(c.segment))
	cookie := c.conn.X.NewCookie(true, false)
	c.conn.socket.file.Store(file)
	c.conn.X.NewRequest(request, cookie)
	if err := cookie.Check(); err != nil {
		return err
	}
	c.shared, err = unix.Mmap(fd, 0, size, unix.PROT_READ, unix.MAP_SHARED)
	return err
}

// Capture shows the screen to read, as rows of blue, green, red and an unused byte. read must not keep the pixels.
func (c *Camera) Capture(read func(pixels []byte)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	x, root, size := c.conn.X, xproto.Drawable(c.conn.Root), c.conn.Bounds().Size()
	width, height := uint16(size.X), uint16(size.Y)
	if c.shared != nil {
		if _, err := shm.GetImage(x, root, 0, 0, width, height, math.MaxUint32, xproto.ImageFormatZPixmap, c.segment, 0).Reply(); err != nil {
			return c.failed(err)
		}
		read(c.shared)
		return nil
	}
	reply, err := xproto.GetImage(x, xproto.ImageFormatZPixmap, root, 0, 0, width, height, math.MaxUint32).Reply()
	if err != nil {
		return c.failed(err)
	}
	if len(reply.Data) != 4*size.X*size.Y {
		return fmt.Errorf("the X server sent %d bytes for a %v screen", len(reply.Data), size)
	}
	read(reply.Data)
	return nil
}

func (c *Camera) failed(err error) error {
	if closed := c.conn.Sync(); closed != nil {
		return closed
	}
	return fmt.Errorf("read the screen: %w", err)
}

// Close frees the shared memory.
func (c *Camera) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shared != nil {
		_ = unix.Munmap(c.shared)
		c.shared = nil
	}
}
