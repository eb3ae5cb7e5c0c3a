package capture

import (
	"maps"
	"slices"

	"rea/capture/internal/tree"
	"rea/evidence"
	"rea/internal/files/memfs"
)

const (
	missedBefore = "not_kept_before_change"
	maxOmissions = 10 * maxListed
)

// omissionAdvice explains each reason for which a file was not kept.
var omissionAdvice = map[string]string{
	"file_too_large": "larger than --max-file-bytes",
	"content_budget": "--max-content-bytes is used up",
	"unreadable":     "cannot be read",
	"unstable":       "kept changing while being read",
	"name_not_utf8":  "the name is not UTF-8",
	missedBefore:     "changed before the earlier bytes were read, so no task can start from them; capture again with --state-path",
}

// noteGaps records what a checkpoint could not hold, and says so while the user can still act.
func (s *Session) noteGaps(cp evidence.Checkpoint, snapshot tree.Snapshot) {
	byReason := map[string][]string{}
	for _, omission := range append(snapshot.Omitted, s.missed(cp)...) {
		if len(s.history.OmittedContent) < maxOmissions {
			omission.Checkpoint = cp.Name
			s.history.OmittedContent = append(s.history.OmittedContent, omission)
		} else {
			s.log.addLimitation("more files were left out than omitted_content lists")
		}
		byReason[omission.Reason] = append(byReason[omission.Reason], omission.Path)
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		s.warn("not kept: %s (%s)", s.someOf(byReason[reason]), omissionAdvice[reason])
	}
	if snapshot.Truncated {
		s.limit("there are more files than --max-entries, so the deepest folders are not watched; raise it, or --exclude a large folder")
	}
	if len(snapshot.Unreadable) > 0 {
		s.limit("cannot list, and so do not watch: %s", s.someOf(snapshot.Unreadable))
	}
	if len(snapshot.Links) > 0 && !s.opts.Private {
		s.limit("links are listed, but not followed or kept: %s", s.someOf(slices.Sorted(maps.Keys(snapshot.Links))))
	}
}

func (s *Session) someOf(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = s.short(path)
	}
	return some(names, len(names))
}

// missed finds the changed files whose earlier bytes we lack, and that may be the application's documents.
func (s *Session) missed(cp evidence.Checkpoint) []evidence.Omission {
	var missed []evidence.Omission
	for _, change := range cp.Changes {
		if change.Before == nil || change.Before.Type != evidence.TypeFile || !change.Before.SHA256.IsZero() {
			continue
		}
		// A kept path that lacks its bytes has been reported with the true reason.
		kept := slices.ContainsFunc(s.history.ContentRoots, func(root string) bool { return memfs.Under(change.Path, root) })
		if !kept && change.Before.Size <= s.opts.MaxFileBytes && (change.OpenedByApplication || !isHidden(s.short(change.Path))) {
			missed = append(missed, evidence.Omission{Path: change.Path, Reason: missedBefore})
		}
	}
	return missed
}
