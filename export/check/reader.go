package check

import (
	"regexp"
	"slices"
	"strings"
)

const (
	maxReaders       = 8
	maxReaderArgs    = 64
	maxReaderStdin   = 64 << 10
	maxReaderSeconds = 300
	filePlaceholder  = "{file}"
)

var (
	readerID = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,63}$`)
	// readerKinds lists the kinds that can read each output.
	readerKinds = map[string][]string{
		"lines": {"lines_present", "lines_absent", "line_count"},
		"json":  {"value_equals", "value_absent", "member_count"},
	}
)

// source words what a check reads: its file, or a reader's account of it.
func (c Check) source() string {
	if c.Reader == "" {
		return c.File
	}
	return c.File + " as read by " + c.Reader
}

func (t Task) readerIndex(id string) int {
	return slices.IndexFunc(t.Readers, func(r Reader) bool { return r.ID == id })
}

func (t Task) validateReaders() error {
	if t.Readers != nil && (len(t.Readers) == 0 || len(t.Readers) > maxReaders) {
		return invalid("readers", "must list 1 to %d readers, or be left out", maxReaders)
	}
	for i, r := range t.Readers {
		if err := r.validate(); err != nil {
			return under(index("readers", i), err)
		}
		if t.readerIndex(r.ID) < i {
			return invalid(index("readers", i)+".id", "%s names an earlier reader too", quote(r.ID))
		}
	}
	for i, c := range t.Checks {
		if err := t.validateReaderOf(c); err != nil {
			return under(index("checks", i), err)
		}
	}
	for i, r := range t.Readers {
		if !slices.ContainsFunc(t.Checks, func(c Check) bool { return c.Reader == r.ID }) {
			return invalid(index("readers", i), "is used by no check").hint(`add "reader": %q to a check, or remove it`, r.ID)
		}
	}
	return nil
}

func (r Reader) validate() error {
	namesFile := func(s string) bool { return strings.Contains(s, filePlaceholder) }
	switch {
	case !readerID.MatchString(r.ID):
		return invalid("id", "must be 1 to 64 lower-case letters, digits and hyphens, not %s", quote(r.ID))
	case len(r.Argv) == 0 || len(r.Argv) > maxReaderArgs || r.Argv[0] == "":
		return invalid("argv", "must be a program and up to %d arguments", maxReaderArgs-1)
	case strings.ContainsRune(strings.Join(r.Argv, ""), 0):
		return invalid("argv", "holds a NUL, which no program can be given")
	case len(r.Stdin) > maxReaderStdin:
		return invalid("stdin", "is longer than %d KiB", maxReaderStdin>>10)
	case !slices.ContainsFunc(r.Argv, namesFile) && !namesFile(r.Stdin):
		return invalid("argv", "or stdin must name the file as %s", filePlaceholder)
	case readerKinds[r.Output] == nil:
		return invalid("output", `must be "json" or "lines", not %s`, quote(r.Output))
	case r.TimeoutSeconds != nil && (*r.TimeoutSeconds <= 0 || *r.TimeoutSeconds > maxReaderSeconds):
		return invalid("timeout_s", "must be above 0 and at most %d", maxReaderSeconds)
	}
	return under("file", validateFile(r.File))
}

func (t Task) validateReaderOf(c Check) error {
	if c.Reader == "" {
		return nil
	}
	i := t.readerIndex(c.Reader)
	if i < 0 {
		return invalid("reader", "%s is not the id of any of the task's readers", quote(c.Reader))
	}
	switch r := t.Readers[i]; {
	case c.File != r.File:
		return invalid("file", "must be %s, the file of its reader", quote(r.File))
	case !slices.Contains(readerKinds[r.Output], c.Kind):
		return invalid("kind", "%s cannot read a reader's %s", c.Kind, r.Output).suggest("", readerKinds[r.Output])
	}
	return nil
}
