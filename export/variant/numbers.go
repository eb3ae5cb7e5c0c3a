package variant

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A numeral is how a number is spelled.
type numeral struct {
	decimals     int
	point, group string // group parts the thousands, and may be empty
	width        int    // of a number with leading zeros
}

var (
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$|^[1-9]\d{0,2}(?:\.\d{3})+,\d+$`)
	simple  = regexp.MustCompile(`^-?\d{1,15}(?:[.,]\d{1,9})?$`)

	number = &kind{
		name: "number", pattern: regexp.MustCompile(`\d+(?:[.,]\d+)*`), draw: drawNumber,
		spellings: func(value string) []string {
			n, _, _ := parseNumber(value)
			stored := strconv.FormatFloat(n, 'f', -1, 64)
			return []string{stored, strings.Replace(stored, ".", ",", 1)}
		},
		read: func(value, old string) (string, error) {
			n, own, ok := parseNumber(value)
			if !ok {
				return "", fmt.Errorf("%q is not a number", value)
			}
			_, spelling, _ := parseNumber(old)
			spelling.decimals = max(spelling.decimals, own.decimals)
			return spelling.format(n), nil
		},
	}
)

func parseNumber(text string) (n float64, spelling numeral, ok bool) {
	spelling.point = "."
	if grouped.MatchString(text) {
		spelling.group = string(text[strings.IndexAny(text, ".,")])
		spelling.point = strings.Trim(".,", spelling.group)
		text = strings.ReplaceAll(text, spelling.group, "")
	}
	if !simple.MatchString(text) {
		return 0, spelling, false
	}
	if at := strings.IndexAny(text, ".,"); at >= 0 {
		spelling.point, spelling.decimals = text[at:at+1], len(text)-at-1
	} else if text[0] == '0' {
		spelling.width = len(text)
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return n, spelling, err == nil
}

func (s numeral) format(n float64) string {
	whole, fraction, hasFraction := strings.Cut(fmt.Sprintf("%0*.*f", s.width, s.decimals, n), ".")
	for at := len(whole) - 3; s.group != "" && at > 0 && isDigit(whole[at-1]); at -= 3 {
		whole = whole[:at] + s.group + whole[at:]
	}
	if hasFraction {
		return whole + s.point + fraction
	}
	return whole
}

// drawNumber stays near the old number, since a field has its limits. It gives no 0 and no 1, which change a sentence.
func drawNumber(d *drawing, old string) string {
	n, spelling, _ := parseNumber(old)
	unit := math.Pow10(-spelling.decimals)
	reach := max(n/2, 5*unit)
	if isYear := spelling == (numeral{point: "."}) && n >= 1900 && n <= 2100; isYear {
		reach = 15
	}
	drawn := math.Round((n+(2*d.Float64()-1)*reach*float64(d.spread))/unit) * unit
	if drawn < unit/2 || drawn == 1 || n <= 100 && drawn > 100 && strings.Contains(d.prompt, old+"%") {
		return ""
	}
	return spelling.format(drawn)
}
