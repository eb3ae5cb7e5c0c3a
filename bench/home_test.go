package bench

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"rea/internal/testkit/testenv"
)

const filesPerFolder = 20

// fillHome brings a home from one number of files to another. They are distinct text files of 3.5 kB on average.
func fillHome(home string, from, to int) {
	random := rand.New(rand.NewPCG(1, 1))
	var text []byte
	for len(text) < 1<<20 {
		text = append(strconv.AppendInt(text, random.Int64N(1<<(5+random.IntN(20))), 36), ' ')
	}
	var writers errgroup.Group
	writers.SetLimit(4)
	for first := from; first < to; first += filesPerFolder {
		writers.Go(func() error {
			folder := filepath.Join(home, fmt.Sprintf("project-%d/part-%d", first/1000, first/filesPerFolder%50))
			err := os.MkdirAll(folder, 0o755)
			random := rand.New(rand.NewPCG(2, uint64(first)))
			for i := first; i < first+filesPerFolder && err == nil; i++ {
				start, size := random.IntN(len(text)/2), min(int(random.ExpFloat64()*3500), len(text)/2)
				err = os.WriteFile(fmt.Sprintf("%s/file-%d.txt", folder, i), fmt.Appendf(nil, "%d %s", i, text[start:start+size]), 0o644)
			}
			return err
		})
	}
	testenv.Must(0, writers.Wait())
	syscall.Sync()
}

// eachFile does something to every file under dir, to many at once, since each may wait for the disk.
func eachFile(dir string, do func(name string) error) {
	const atOnce = 64
	names := make(chan string, 1024)
	var workers errgroup.Group
	for range atOnce {
		workers.Go(func() (err error) {
			for name := range names {
				err = cmp.Or(err, do(name))
			}
			return err
		})
	}
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names <- name
		}
		return err
	})
	close(names)
	testenv.Must(0, cmp.Or(err, workers.Wait()))
}

// setCached puts the files under dir in the page cache or takes them out, so that two programs find them alike.
func setCached(dir string, cached bool) {
	syscall.Sync()
	eachFile(dir, func(name string) error {
		if cached {
			_, err := os.ReadFile(name)
			return err
		}
		fd, err := unix.Open(name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		return cmp.Or(unix.Fadvise(fd, 0, 0, unix.FADV_DONTNEED), unix.Close(fd))
	})
	syscall.Sync()
}
