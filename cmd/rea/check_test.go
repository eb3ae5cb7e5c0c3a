package main

import (
	"strings"
	"testing"

	"rea/computer/suite"
)

func TestCheckGroupsVariantsUnderTheirParent(t *testing.T) {
	var names []string
	for _, row := range grouped([]suite.Task{
		{Name: "a", Passed: true}, {Name: "b", Passed: true},
		{Name: "a-001", Parent: "a", Passed: true}, {Name: "a-002", Parent: "a"}, {Name: "a-003", Parent: "a", Passed: true},
	}) {
		names = append(names, row.Name)
	}
	if got := strings.Join(names, ", "); got != "a, a-002, 2 variants of a, b" {
		t.Errorf("the rows are %s", got)
	}
}
