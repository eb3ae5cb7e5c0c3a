package view

import (
	"crypto/sha256"
	"encoding/hex"

	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
	"rea/internal/parse/sniff"
)

// zipBuilder views the entries of one zip, which share one limit on parts.
type zipBuilder struct {
	policy    Policy
	parts     int
	truncated bool
}

func zipView(data []byte, policy Policy) (view any, truncated bool, err error) {
	all, err := packed.OpenZip(data, policy)
	if err != nil {
		return nil, false, err
	}
	b := zipBuilder{policy: policy}
	entries := make([]any, min(len(all), policy.ZipEntries))
	for i, entry := range all[:len(entries)] {
		fields := object{
			"name": entry.Name, "size": float64(entry.Size),
			"sha256": nil, "format": nil, "view": nil, "view_error": nil,
		}
		if err := b.fill(fields, entry); err != nil {
			fields["view_error"] = err.Error()
		}
		entries[i] = fields
	}
	cut := len(entries) < len(all)
	return object{"entries": entries, "entry_count": float64(len(all)), "truncated": cut}, cut || b.truncated, nil
}

func (b *zipBuilder) fill(fields object, entry packed.Entry) error {
	data, err := entry.Read()
	if err != nil {
		return err
	}
	sum := sha256.Sum256(data)
	fields["sha256"] = hex.EncodeToString(sum[:])
	parts := sniff.Parts(data)
	if b.parts+parts > limit.Parts {
		return limit.CannotGrade("the zip's entries have more than %d parts", limit.Parts)
	}
	b.parts += parts
	file, err := sniff.Parse(entry.Name, data, b.policy)
	if fields["format"] = file.Format; err != nil {
		return err
	}
	if file.Format == sniff.Zip || file.Format == sniff.SQLite {
		return limit.CannotGrade("a %s file inside a zip is not read", file.Format)
	}
	view, truncated, err := plainView(file, data, b.policy)
	fields["view"], b.truncated = view, b.truncated || truncated
	return err
}
