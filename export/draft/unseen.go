package draft

import (
	"context"
	"maps"
	"slices"
	"strings"

	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/fault"
)

// typedIntoUnread refuses a task whose text went into bytes that cannot be read, while something beside it can be:
// a note's packed body, say, beside its title. The goals would then hold whatever an agent wrote there.
func (p *plan) typedIntoUnread(ctx context.Context, in Input) error {
	a := p.analysis
	unread := unreadBesideGoals(a)
	if unread == "" {
		return nil
	}
	// A word of the seed may have been typed only to find something.
	seen := newKnowledge(ctx, "", nil, in.Seed)
	for _, file := range a.Goals() {
		seen.words.Learn(file.Name)
		for _, edit := range file.Edits {
			for _, field := range goalFields(edit) {
				if field.Goal {
					seen.words.Learn(field.Trail.Path(), field.Trail.Last().Node().Text)
				}
			}
		}
	}
	asked := slices.DeleteFunc(slices.Sorted(maps.Keys(a.Typed)), func(word string) bool { return !a.Prompt.Said[word] || !change.Wordy(word) })
	lost := seen.missing("", "", strings.Join(asked, " "))
	if len(lost) == 0 {
		return nil
	}
	return fault.Invalid("the prompt asks for %q, which was typed and is in no goal; it may be in %s, which cannot be read", strings.Join(lost, " "), unread).
		WithHint(otherFormat)
}

// unreadBesideGoals names something unreadable that changed along with the task's records, or gives "".
func unreadBesideGoals(a *change.Analysis) string {
	inRecords := slices.ContainsFunc(a.Goals(), func(file *change.File) bool { return file.Class == change.Records })
	for _, file := range a.Files {
		if inRecords && file.Class == change.Records && file.Kind != change.Removed && !file.Readable() && !a.ChangesUnasked(file) {
			return file.Name
		}
		if !file.Goal || file.Class > change.Records {
			continue
		}
		for _, edit := range file.Edits {
			for _, field := range append([]change.Edit{edit}, edit.Fields...) {
				if node := field.Trail.Last().New; node != nil && (field.Why == change.Unreadable || node.Is(content.Opaque) && !file.Written()) {
					return field.Trail.Path() + " of " + file.Name
				}
			}
		}
	}
	return ""
}
