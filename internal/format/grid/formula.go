package grid

import (
	"regexp"
	"strconv"
	"strings"

	"rea/internal/content"
)

var (
	formulaPart = regexp.MustCompile(`"[^"]*"|'(?:[^']|'')*'!?|\[[^\]]*\]|[\pL\pN_.$]+(?::[\pL\pN$]+)?(?:\(\)|[(!])?|\s+`)
	plainName   = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	reference   = regexp.MustCompile(`^(?:(\$?)([A-Z]{1,3}))?(?:(\$?)([1-9][0-9]{0,6}))?$`)
)

// Formula spells a formula in one way: with no spaces, no needless quotes around a sheet's name, and functions in capitals.
func Formula(formula string) string {
	if !strings.ContainsFunc(formula, func(r rune) bool { return r <= ' ' || r == '\'' || 'a' <= r && r <= 'z' }) && !strings.Contains(formula, "E()") && !strings.Contains(formula, "!") {
		return formula
	}
	return formulaPart.ReplaceAllStringFunc(formula, func(part string) string {
		switch upper := strings.ToUpper(part); {
		case strings.TrimSpace(part) == "":
			return ""
		case strings.HasSuffix(part, "'!") && len(part) > 3 && plainName.MatchString(part[1:len(part)-2]):
			return part[1:len(part)-2] + "!"
		case len(part)%2 == 1 && part[len(part)/2] == ':' && part[:len(part)/2] == part[len(part)/2+1:] && isAddress(part[:len(part)/2]):
			return part[:len(part)/2] // A1:A1 is A1.
		case upper == "TRUE()" || upper == "FALSE()" || upper == "TRUE" || upper == "FALSE":
			return strings.TrimSuffix(upper, "()")
		case strings.HasSuffix(part, "(") || strings.HasSuffix(part, "()"):
			return strings.NewReplacer("_XLFN.", "_xlfn.", "_XLWS.", "_xlws.").Replace(upper)
		}
		return part
	})
}

func isAddress(text string) bool {
	_, ok := content.ParseArea(text)
	return ok
}

// Range spells a range that is not in a formula, where it does not matter which of its parts are absolute.
func Range(stored string) string { return strings.ReplaceAll(Formula(stored), "$", "") }

// Shift moves a formula's relative references, as copying it to another cell does.
func Shift(formula string, columns, rows int) string {
	return formulaPart.ReplaceAllStringFunc(formula, func(part string) string {
		ends := strings.Split(part, ":")
		for i, end := range ends {
			match := reference.FindStringSubmatch(end)
			// A column or a row alone is a reference only as the end of a range, such as A:A.
			if match == nil || len(ends) == 1 && (match[2] == "" || match[4] == "") {
				return part
			}
			if column, _, _ := content.Address(match[2] + "1"); match[1] == "" && match[2] != "" {
				match[2] = content.ColumnName(max(0, column+columns))
			}
			if match[3] == "" && match[4] != "" {
				match[4] = strconv.Itoa(max(1, content.Count(match[4], 1)+rows))
			}
			ends[i] = strings.Join(match[1:], "")
		}
		return strings.Join(ends, ":")
	})
}
