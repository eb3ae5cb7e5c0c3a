package content

import (
	"math"
	"strconv"
	"strings"
)

// Count reads up to nine digits, or gives the fallback.
func Count(digits string, fallback int) int {
	if digits == "" || len(digits) > 9 {
		return fallback
	}
	n := 0
	for _, digit := range []byte(digits) {
		if digit < '0' || digit > '9' {
			return fallback
		}
		n = 10*n + int(digit-'0')
	}
	return n
}

// SpellNumber spells a stored number to 15 digits, as a spreadsheet shows it. Other text is kept.
func SpellNumber(stored string) string {
	if spelledPlainly(stored) || strings.Trim(stored, "0123456789+-.eE") != "" {
		return stored
	}
	value, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	// A spreadsheet rounds the shortest spelling, so 0.3424197580128205 goes up although its double is a little less.
	if digits, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'e', -1, 64), "e"); len(digits) == 17 && digits[16] == '5' {
		value = math.Nextafter(value, 2*value)
	}
	return SpellFloat(value)
}

// spelledPlainly reports whether a number has a few digits, perhaps a point, and no zero to drop at either end.
func spelledPlainly(number string) bool {
	before, after, pointed := strings.Cut(number, ".")
	return len(number) <= 15 && Count(before, 0) > 0 && before[0] != '0' && (!pointed || Count(after, 0)%10 > 0)
}

// SpellFloat is C's %.15g, with no negative zero.
func SpellFloat(value float64) string {
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		return strconv.FormatInt(int64(value), 10)
	}
	return strconv.FormatFloat(value, 'g', 15, 64)
}

// Figure reads a number or a percentage. Any other text is 0.
func Figure(stored string) float64 {
	value, err := strconv.ParseFloat(strings.TrimSuffix(stored, "%"), 64)
	if err != nil || math.IsNaN(value) || math.Abs(value) > 1e15 {
		return 0
	}
	return value
}
