package change

import "rea/internal/content"

// ReadsOtherwise reports whether checks with some habits might see another tree of a file than the analysis did.
func (a *Analysis) ReadsOtherwise(name string, habits content.Habits) bool {
	read, _ := a.recall(a.End, name)
	return read != nil && read.ReadsOtherwise(habits)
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
