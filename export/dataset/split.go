package dataset

import (
	"crypto/sha256"
	"maps"
	"math"
	"path"
	"slices"

	"rea/internal/escape"
	"rea/internal/fault"
)

// The splits.
const (
	train = "train"
	test  = "test"
)

// split puts the wanted share of the demonstrated tasks into the test split, each with all its variants.
// The choice follows from their names and captures alone, so the same bundles always split alike.
func (d *dataset) split() error {
	groups := map[[sha256.Size]byte][]*entry{}
	for _, e := range d.Tasks {
		e.Split = train
		key := sha256.Sum256([]byte(e.EvidenceID + "\n" + e.Family()))
		groups[key] = append(groups[key], e)
	}
	if d.TestShare == 0 {
		return nil
	}
	wanted := int(math.Round(d.TestShare * float64(len(groups))))
	least := int(math.Ceil(1/min(d.TestShare, 1-d.TestShare) - 1e-9))
	if len(groups) < least {
		return fault.Invalid("a test share of %g needs at least %d parents, and these tasks have %s",
			d.TestShare, least, escape.Count(len(groups), "parent")).At("--test-share").
			WithHint("a variant stays in its parent's split, or the test would repeat the training; demonstrate more tasks, or change the share")
	}
	keys := slices.SortedFunc(maps.Keys(groups), func(a, b [sha256.Size]byte) int { return slices.Compare(a[:], b[:]) })
	for _, key := range keys[:wanted] {
		for _, e := range groups[key] {
			e.Split = test
		}
	}
	return nil
}

// appendLine adds a line to a table and, in a dataset that is split, to its split's copy of the table.
func (d *dataset) appendLine(table, split string, line any) error {
	if d.TestShare > 0 {
		if err := d.appendJSON(path.Join("splits", split, table), line, ""); err != nil {
			return err
		}
	}
	return d.appendJSON(table, line, "")
}
