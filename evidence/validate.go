package evidence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rea/internal/files/store"
)

// validate refuses a result that the rest of rea could not rely on.
func (c *Capture) validate() error {
	if len(c.Checkpoints) == 0 {
		return errors.New("it has no checkpoint")
	}
	if len(c.Application.Argv) == 0 {
		return errors.New("it has no launch line")
	}
	paths := slices.Concat([]string{c.Host.Home}, c.Roots, c.ContentRoots, c.SelectedPaths)
	for _, dir := range c.Application.StateDirectories {
		paths = append(paths, dir.Path)
	}
	seen := map[string]bool{}
	for _, cp := range c.Checkpoints {
		if seen[cp.Name] {
			return fmt.Errorf("it has two checkpoints named %q", cp.Name)
		}
		seen[cp.Name] = true
		for _, change := range cp.Changes {
			if change.Before == nil && change.After == nil {
				return fmt.Errorf("its change of %q has no before and no after", change.Path)
			}
			paths = append(paths, change.Path)
		}
		for _, file := range cp.Retained {
			paths = append(paths, file.Path)
		}
	}
	for _, name := range paths {
		if !isCleanAbsolute(name) {
			return fmt.Errorf("%q is not a clean absolute path", name)
		}
	}
	return c.validateNesting()
}

// validateNesting refuses a file inside another, which no file system could hold.
func (c *Capture) validateNesting() error {
	kept := map[string]bool{}
	inside := map[string]int{} // how many kept files lie under each folder
	for _, cp := range c.Checkpoints {
		for _, change := range cp.Changes {
			if kept[change.Path] {
				delete(kept, change.Path)
				for folder := range foldersAbove(change.Path) {
					inside[folder]--
				}
			}
		}
		for _, file := range cp.Retained {
			if kept[file.Path] {
				continue
			}
			kept[file.Path] = true
			both := ""
			if inside[file.Path] > 0 {
				both = file.Path
			}
			for folder := range foldersAbove(file.Path) {
				if inside[folder]++; inside[folder] == 1 && kept[folder] {
					both = folder
				}
			}
			if both != "" {
				return fmt.Errorf("at checkpoint %q, %q is both a file and a folder", cp.Name, both)
			}
		}
	}
	return nil
}

func foldersAbove(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := strings.LastIndexByte(name, '/'); end > 0 && yield(name[:end]); {
			end = strings.LastIndexByte(name[:end], '/')
		}
	}
}

func isCleanAbsolute(name string) bool {
	const longest = 4096
	rest, ok := strings.CutPrefix(name, "/")
	return ok && len(name) <= longest && rest != "." && fs.ValidPath(rest) && !strings.ContainsRune(rest, 0)
}

// object is a reference from the record to the store.
type object struct {
	id ID
	// size is the size that the record gives it, or anySize.
	size int64
	of   string
}

const anySize = -1

func (c *Capture) references() []object {
	var objects []object
	add := func(id ID, of string) {
		if !id.IsZero() {
			objects = append(objects, object{id, anySize, of})
		}
	}
	for _, source := range c.Application.Package.Sources {
		add(source.Key, "the repository's key")
	}
	type version struct {
		id   ID
		size int64
	}
	seen := map[version]bool{}
	for _, cp := range c.Checkpoints {
		add(cp.Listing, "the listing at "+cp.Name)
		add(cp.Input, "the input at "+cp.Name)
		add(cp.Screenshot, "the screenshot at "+cp.Name)
		for _, file := range cp.Retained {
			if v := (version{file.SHA256, file.Size}); !seen[v] {
				seen[v] = true
				objects = append(objects, object{file.SHA256, max(file.Size, 0), file.Path})
			}
		}
	}
	return objects
}

// diskReaders keep the disk busy while each waits for a small object.
const diskReaders = 8

func (c *Capture) verifyObjects() error {
	objects := c.references()
	var group errgroup.Group
	for part := range slices.Chunk(objects, len(objects)/max(runtime.GOMAXPROCS(0), diskReaders)+1) {
		group.Go(func() error {
			for _, o := range part {
				if err := c.verify(o); err != nil {
					return fmt.Errorf("%w (it holds %s)", err, o.of)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (c *Capture) verify(o object) error {
	if o.size == anySize {
		_, err := c.objects.Copy(io.Discard, o.id, store.MaxObject)
		return err
	}
	n, err := c.objects.Copy(io.Discard, o.id, o.size)
	if err == nil && n != o.size {
		err = fmt.Errorf("object %s/%s has %d bytes, not %d", store.Folder, o.id, n, o.size)
	}
	return err
}
