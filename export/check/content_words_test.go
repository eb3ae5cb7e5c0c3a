package check

import (
	"encoding/json"
	"testing"
)

func TestContentChecksAreSaidInPlainWords(t *testing.T) {
	formula, _ := json.Marshal(AnyFormula)
	for source, want := range map[string]string{
		`"at": "sheet[Orders]/B2", "value": "3", "fields": {"#type": "number"}`:                                                                                                `Orders!B2 is a number and is "3"`,
		`"at": "sheet[Orders]/layout/frozen-rows", "value": "1"`:                                                                                                               `sheet "Orders" is frozen below row 1`,
		`"at": "sheet[Orders]", "fields": {"A1/format/bold": "yes", "B1/format/bold": "yes", "C1/format/bold": "yes"}`:                                                         `Orders!A1:C1 is bold`,
		`"at": "sheet[W]", "fields": {"E1": "Profit", "E2": "2", "E3": "3", "E4": "4", "E5": "5", "E6": "6", "E10": "10", "E2/formula": {"matches": ` + string(formula) + `}}`: `W!E1:E6 and E10 holds 7 given values, from "Profit" to "10"; W!E2 is a formula`,
		`"at": "slide", "where": {"title": "Farm"}, "fields": {"picture/layout/x": {"min": "8cm", "max": "16cm"}}`:                                                             `the picture of the slide whose title is "Farm" is between 8cm and 16cm from the left`,
		`"at": "paragraph", "where": {".": "Fees"}, "fields": {"format/font": "Gentium"}`:                                                                                      `the paragraph "Fees" is in Gentium`,
		`"at": "contacts/record", "nth": 2, "fields": {"name": "Ana", "phone": {"matches": "5.*"}}`:                                                                            `for the record of the contacts (number 2), the name is "Ana" and the phone is text that matches /5.*/`,
	} {
		task, err := Parse([]byte(`{"name": "a", "prompt": "p", "checks": [{"kind": "content_equals", "file": "f", ` + source + `}]}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := task.Checks[0].Describe(); got != "in f, "+want {
			t.Errorf("got  %s\nwant in f, %s", got, want)
		}
	}
}
