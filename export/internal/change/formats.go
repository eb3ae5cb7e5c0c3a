package change

import "rea/internal/content"

// ReadsOtherwise reports whether checks with some habits might see another tree of a file than the analysis did.
func (a *Analysis) ReadsOtherwise(name string, habits content.Habits) bool {
	read, _ := a.recall(a.End, name)
	if read == nil {
		return false
	}
	// An archive may hold any format, and JSON may have comments.
	return read.Is(content.Revised) || read.Entries != nil || !read.Is(content.Written) && habits&content.AsLines != 0
}

// SeedHas reports whether some file of the seed has bytes of a digest.
func (a *Analysis) SeedHas(digest string) bool {
	if a.digests == nil {
		a.digests = map[string]bool{}
		for _, data := range a.Seed {
			a.digests[content.BytesDigest(data)] = true
		}
	}
	return a.digests[digest]
}
