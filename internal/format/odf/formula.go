package odf

import (
	"regexp"
	"strings"

	"rea/internal/format/grid"
)

var (
	formulaPart = regexp.MustCompile(`"[^"]*"|\[[^\[\]]*\]|;|\$\$`)
	sheetName   = regexp.MustCompile(`(^|:)\$?((?:'[^']*')+|[^.:']+)\.`)
)

// formula spells of:=SUM([.A1:.A3];[$Tax.B2]) as XLSX does: =SUM(A1:A3,Tax!B2).
func formula(stored string) string {
	if at := strings.IndexByte(stored, '='); at >= 0 {
		stored = stored[at:]
	}
	return expression(stored)
}

// expression respells the references and the separators in a formula or a part of one.
func expression(stored string) string {
	return formulaPart.ReplaceAllStringFunc(stored, func(part string) string {
		switch part[0] {
		case ';':
			return ","
		case '$': // It marks a name.
			return ""
		case '[':
			return reference(part[1 : len(part)-1])
		}
		return part
	})
}

// reference spells $Tax.B2:.B9 as Tax!B2:B9.
func reference(stored string) string {
	stored = strings.ReplaceAll(strings.TrimPrefix(stored, "."), ":.", ":")
	if !strings.Contains(stored, ".") {
		return stored
	}
	return sheetName.ReplaceAllString(stored, "$1$2!")
}

var rangeInList = regexp.MustCompile(`(?:'[^']*'|[^ '])+`)

// ranges reads a list such as Tax.B2:Tax.B9 Tax.C1:Tax.C1. Each names its sheet once, and one cell is no range.
func ranges(stored string) []string {
	found := rangeInList.FindAllString(stored, -1)
	for i, each := range found {
		first, last, _ := strings.Cut(grid.Range(reference(each)), ":")
		if found[i], last = first, cellsOf(last); last != "" && last != cellsOf(first) {
			found[i] += ":" + last
		}
	}
	return found
}

// cellsOf drops the sheet from a range.
func cellsOf(reference string) string { return reference[strings.LastIndexByte(reference, '!')+1:] }
