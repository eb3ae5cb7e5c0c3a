package capture

import (
	"cmp"
	"io/fs"
	"time"

	"rea/evidence"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/files/store"
)

// The limits that a zero in Options stands for.
const (
	DefaultMaxDuration     = time.Hour
	DefaultMaxEntries      = 2_000_000
	DefaultMaxFileBytes    = 64 << 20
	DefaultMaxContentBytes = 4 << 30
)

// Options say what to capture. A path or an argument that starts with "~/" is under the captured home.
type Options struct {
	// Output is the capture's folder. It must be new or empty.
	Output string

	// DesktopEntry, an id or a path, or else Executable names the application.
	DesktopEntry, Executable string
	Arguments                []string
	// Argv, if set, is launched as it is, in place of the application's own launch line.
	// DesktopEntry then only describes the application, and need not be installed.
	Argv []string
	// PackageFile is the .deb that the application was installed from.
	PackageFile string

	// Private runs the application in a sandbox with a display and a home of its own.
	Private bool
	// Home holds a private capture's starting files. It is only read.
	Home fs.FS
	// Layout adds to Home what plain files do not carry: empty folders, links and modes, by name.
	Layout map[string]evidence.Entry
	// Visible shows a private capture's screen in a window.
	Visible bool
	// Seeded says that Home is already the seed, so that checkpoint "seed" is the baseline again and restarts nothing.
	Seeded bool
	// Env holds further NAME=value pairs for the application.
	Env []string

	// StatePaths are kept whole from the baseline on. Excludes are not watched.
	StatePaths, Excludes []string
	// RecordInput records input from checkpoint "seed" on, and screenshots. A private capture always does.
	RecordInput bool
	// Screenshots, if set, is a vacant folder in which Drive keeps the screen after each step. It implies RecordInput.
	Screenshots string

	MaxDuration                   time.Duration
	MaxEntries                    int
	MaxFileBytes, MaxContentBytes int64

	// Report is told what happens, possibly from several goroutines at once. It must not call the Session.
	Report func(Event)

	// repeats is the capture whose noise this one measures.
	repeats *evidence.Capture
}

func (o *Options) complete() error {
	switch {
	case o.Output == "":
		return fault.Invalid("--output is required").At("--output").WithHint("name a new folder for the capture")
	case (o.DesktopEntry == "") == (o.Executable == "") && len(o.Argv) == 0 && o.repeats == nil:
		return fault.Invalid("give exactly one of --desktop-entry and --executable").At("--desktop-entry").
			WithHint("`ls /usr/share/applications` lists the desktop entries")
	case !o.Private && (o.Home != nil || o.Seeded):
		return fault.Invalid("--home gives a private capture its starting files").At("--home").WithHint("add --private")
	case o.MaxDuration < 0 || o.MaxEntries < 0 || o.MaxFileBytes < 0 || o.MaxContentBytes < 0:
		return fault.Invalid("a limit cannot be negative")
	case o.MaxFileBytes > store.MaxObject:
		return fault.Invalid("--max-file-bytes cannot be more than %d", store.MaxObject).At("--max-file-bytes")
	}
	if o.Screenshots != "" {
		if err := atomicfs.Vacant(o.Screenshots); err != nil {
			return err
		}
	}
	o.RecordInput = o.RecordInput || o.Private || o.Screenshots != ""
	o.MaxDuration = cmp.Or(o.MaxDuration, DefaultMaxDuration)
	o.MaxEntries = cmp.Or(o.MaxEntries, DefaultMaxEntries)
	o.MaxFileBytes = cmp.Or(o.MaxFileBytes, DefaultMaxFileBytes)
	o.MaxContentBytes = cmp.Or(o.MaxContentBytes, DefaultMaxContentBytes)
	if o.Report == nil {
		o.Report = func(Event) {}
	}
	return nil
}

// parameters are for the record. They leave out the folders of this machine, which a private capture must not name.
func (o *Options) parameters() map[string]any {
	list := func(words []string) []string { return append([]string{}, words...) }
	return map[string]any{
		"desktop_entry": o.DesktopEntry, "executable": o.Executable, "arguments": list(o.Arguments),
		"state_paths": list(o.StatePaths), "exclude": list(o.Excludes), "private": o.Private, "record_input": o.RecordInput,
		"max_duration_seconds": o.MaxDuration.Seconds(), "max_entries": o.MaxEntries,
		"max_file_bytes": o.MaxFileBytes, "max_content_bytes": o.MaxContentBytes,
	}
}
