package bundle

import (
	"slices"

	"rea/internal/files/memfs"
)

// Privacy records what export did about private data. It holds no secret's
// value and no spelling that was replaced.
//
// A file is named as it is in the home if it is the seed's, and by its path in
// the bundle (witness/TASK/end/...) otherwise.
type Privacy struct {
	Respelled []Respelling `json:"respelled,omitempty"`
	// Unscrubbed files still hold a private spelling, in bytes that cannot be rewritten.
	Unscrubbed []Omission `json:"unscrubbed,omitempty"`
	// AllowedUnread are the paths in the home that the user shares although they are unscrubbed, or cannot be opened.
	AllowedUnread []string `json:"allowed_unread,omitempty"`
	// Secrets are the findings that only warn, and those that the user allowed.
	Secrets  []Finding `json:"secrets,omitempty"`
	Personal []Finding `json:"personal,omitempty"`
	// Unscanned files could not be searched for secrets: screenshots, above all.
	Unscanned []string   `json:"unscanned,omitempty"`
	Withheld  []Withheld `json:"withheld,omitempty"`
	// Consented files would be withheld, but are seeded under one of Consents.
	Consented []string  `json:"consented,omitempty"`
	Consents  []Consent `json:"consents,omitempty"`
}

// Allowed returns the ids of the findings that the user allowed.
func (p Privacy) Allowed() []string {
	var ids []string
	for _, finding := range p.Secrets {
		if finding.Allowed {
			ids = append(ids, finding.ID)
		}
	}
	return ids
}

// Listed returns the files that are recorded as unscrubbed or unscanned.
func (p Privacy) Listed() []string {
	files := slices.Clone(p.Unscanned)
	for _, o := range p.Unscrubbed {
		files = append(files, o.File)
	}
	return files
}

// Respelling says how often one kind of spelling was replaced in one file.
type Respelling struct {
	File string `json:"file"`
	// Kind is what was replaced: the home, the host, user@host or a --redact value.
	Kind  string `json:"kind"`
	Count int    `json:"count"`
	// Repacked is set where an archive, a database or a PDF was written anew.
	Repacked bool `json:"repacked,omitempty"`
}

// Finding is a possible secret or a piece of personal data.
type Finding struct {
	// ID is what --allow-secret takes.
	ID   string `json:"id,omitempty"`
	File string `json:"file"`
	// Where is the place inside the file: an archive's entry, a table, a line.
	Where string `json:"where,omitempty"`
	Kind  string `json:"kind"`
	// Value is set for personal data only.
	Value   string `json:"value,omitempty"`
	Allowed bool   `json:"allowed,omitempty"`
}

// Withheld is an owned file that is not in the bundle. It arrives at boot as
// base64 in an environment variable, and is written with mode 0600.
type Withheld struct {
	File     string `json:"file"`
	Variable string `json:"variable"`
}

// Consent is a person's permission, as it was relayed to the exporter.
type Consent struct {
	Kind       string `json:"kind"`
	Subject    string `json:"subject"`
	URL        string `json:"url,omitempty"`
	Words      string `json:"words"`
	RecordedAt string `json:"recorded_at"`
	Source     string `json:"source"`
}

// Forget drops what was noted of a task's own files.
func (p *Privacy) Forget(task string) {
	its := func(file string) bool { return memfs.Under(file, witnessFolder(task)) }
	finding := func(f Finding) bool { return its(f.File) }
	p.Respelled = slices.DeleteFunc(p.Respelled, func(r Respelling) bool { return its(r.File) })
	p.Unscrubbed = slices.DeleteFunc(p.Unscrubbed, func(o Omission) bool { return its(o.File) })
	p.Secrets, p.Personal = slices.DeleteFunc(p.Secrets, finding), slices.DeleteFunc(p.Personal, finding)
	p.Unscanned = slices.DeleteFunc(p.Unscanned, its)
}
