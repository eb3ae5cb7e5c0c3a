package fault

import (
	"fmt"
	"strings"

	"github.com/xrash/smetrics"
)

// Suggest returns `did you mean "x"?` for the known word that is nearest to a
// mistyped one, or "" if none is near.
func Suggest(typed string, known []string) string {
	best, least := "", 2+len(typed)/4
	for _, word := range known {
		if edits := smetrics.WagnerFischer(fold(typed), fold(word), 1, 1, 1); edits < least {
			best, least = word, edits
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", best)
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(word string) string { return separators.Replace(strings.ToLower(word)) }
