package escape

import "fmt"

// Count spells a number of things: "1 file", "2 files". The noun's plural must end in "s".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Percent spells a share of 1.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
