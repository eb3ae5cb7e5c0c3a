package check

import "rea/internal/escape"

// countFields are the keys with which a counting kind says how many it wants.
var countFields = []string{"equals", "at_least", "at_most"}

func (c Check) validateCount() error {
	if count(c.Equals != nil, c.AtLeast != nil, c.AtMost != nil) != 1 {
		return invalid("", "needs exactly one of equals, at_least and at_most").hint("for a range, write two checks")
	}
	for i, bound := range []*int{c.Equals, c.AtLeast, c.AtMost} {
		if bound != nil && *bound < 0 {
			return invalid(countFields[i], "cannot be negative")
		}
	}
	return nil
}

func (c Check) describeCount(noun string) string {
	switch {
	case c.AtLeast != nil:
		return "at least " + escape.Count(*c.AtLeast, noun)
	case c.AtMost != nil:
		return "at most " + escape.Count(*c.AtMost, noun)
	case c.Equals != nil:
		return "exactly " + escape.Count(*c.Equals, noun)
	}
	return noun + "s"
}

func (c Check) countHolds(n int) bool {
	switch {
	case c.AtLeast != nil:
		return n >= *c.AtLeast
	case c.AtMost != nil:
		return n <= *c.AtMost
	}
	return n == *c.Equals
}
