package export

import (
	"rea/evidence/view"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/host/program"
	"rea/redact"
)

// DefaultTaskName is the name of a drafted task that was given none.
const DefaultTaskName = "change"

// Selection says what to take from a capture. Its zero value takes what is inferred.
// A path is relative to the captured home, starts with ~/, or is absolute.
type Selection struct {
	// Name is the environment's; by default it follows the application's.
	Name string
	// SeedCheckpoint is "seed" by default, or else the first. EndCheckpoint is
	// "end-TASK", or "end", or else the last.
	SeedCheckpoint, EndCheckpoint string

	// StatePaths and DconfGroups are owned beside those that are inferred.
	StatePaths, DconfGroups []string
	// OmitPaths are left out of the seed and of every state.
	OmitPaths []string

	// The owned files that changed from WithholdFrom to WithholdTo are withheld,
	// as are WithholdPaths. The default span is "pre-sign-in" to "post-sign-in".
	WithholdFrom, WithholdTo string
	WithholdPaths            []string
	// SeedWithheld seeds those files after all. It needs a seed_sign_in consent.
	SeedWithheld bool
	Consents     []bundle.Consent

	// Exporter is respelled beside the captured identity. A private capture records the
	// sandbox's, but its starting files came from somebody's home.
	Exporter redact.Identity
	// Redact are further values to respell in the seed, the tasks and their witnesses.
	Redact        []redact.Pair
	NoScreenshots bool
	ViewPolicy    view.Policy
}

// Options are all that an export depends on, beside its capture.
type Options struct {
	Selection
	// Tasks are exported in order. One with no checks gets drafted ones.
	Tasks []check.Task
	// TaskEnds gives the end checkpoint of some tasks, by name.
	TaskEnds map[string]string

	// Target, unless nil, writes something else than an agentenv bundle.
	Target Target
	// Source and Pin say how a computer gets the application.
	Source Source
	Pin    bool

	// Programs are builds of rea for other architectures than this one's.
	Programs []*program.Program

	ExtraPackages []string
	SyntheticSeed bool
	PartialCredit bool
	// Derived are wanted values that an agent can work out, though the prompt and the seed lack them.
	Derived []string
	// Rehearsal, unless nil, runs the application where a draft needs a plain save or a second replay.
	Rehearsal Rehearsal
	// Strict refuses hand-written checks that the audit can fool.
	Strict bool

	// AllowSecrets are the ids of findings that do not stop the export.
	AllowSecrets []string
	// AllowUnread are paths that are exported although they keep a private spelling, or cannot be opened.
	AllowUnread []string
	// BuildSecrets stop the export wherever they are found.
	BuildSecrets []redact.Secret
	// WithheldCopy, if set, is a new folder that gets the withheld files.
	WithheldCopy string

	// Progress, if set, is told of each step.
	Progress func(step string)
}
