package content

import (
	"regexp"
	"strings"

	"rea/internal/parse/limit"
	"rea/internal/parse/textfile"
	"rea/internal/parse/xmltree"
)

var (
	// vobjectLine is NAME;PARAMETERS:value. A parameter may hold a colon between quotes.
	vobjectLine     = regexp.MustCompile(`(?s)^([^;:]+)(?:;((?:"[^"]*"|[^":])*))?:(.*)`)
	vobjectUnfolder = strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\n ", "", "\n\t", "")
	vobjectEscapes  = strings.NewReplacer(`\\`, `\`, `\,`, `,`, `\;`, `;`, `\n`, "\n", `\N`, "\n")
)

func isVObject(text []byte) bool {
	return lowerASCII(string(text[:min(len(text), len("begin:v"))])) == "begin:v"
}

// readVObject reads iCalendar and vCard, whose records and fields have no order.
func readVObject(root *Node, text []byte) error {
	open := []*Node{root}
	for _, line := range textfile.Lines([]byte(vobjectUnfolder.Replace(string(text)))) {
		record, match := open[len(open)-1], vobjectLine.FindStringSubmatch(line)
		if match == nil {
			record.addText("line", strings.Trim(line, xmltree.Blanks))
			continue
		}
		switch name, parameters, value := match[1], match[2], match[3]; {
		case lowerASCII(name) == "begin":
			if open = append(open, &Node{Name: value}); len(open) > limit.XMLDepth {
				return limit.CannotGrade("the records nest more than %d deep", limit.XMLDepth)
			}
			record.add(open[len(open)-1])
		case lowerASCII(name) == "end":
			open = open[:max(1, len(open)-1)]
		case value != "":
			field := &Node{Name: name, Key: parameters, Text: vobjectEscapes.Replace(value)}
			field.addText("@parameters", parameters)
			record.add(field)
		}
	}
	return nil
}
