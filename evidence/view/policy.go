package view

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"rea/internal/fault"
	"rea/internal/parse/limit"
)

// Policy limits a view. Its zero value holds the defaults, which lie far
// above real documents. docs/views.md lists its keys.
type Policy = limit.Policy

// ParsePolicy reads a policy from a JSON object such as {"text_lines": 200}.
// Keys that it lacks take their defaults, as all do if text is empty.
func ParsePolicy(text string) (Policy, error) {
	var policy Policy
	if strings.TrimSpace(text) == "" {
		return policy.Filled(), nil
	}
	var given map[string]any
	if json.Unmarshal([]byte(text), &given) != nil || given == nil {
		return Policy{}, fault.Invalid("the view policy is not a JSON object").WithHint(`write one such as {"text_lines": 200}`)
	}
	known := policyKeys()
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, key) {
			return Policy{}, fault.Invalid("the view policy has no key %q", key).
				WithHint("%s", cmp.Or(fault.Suggest(key, known), "its keys are "+strings.Join(known, ", ")))
		}
		number, _ := given[key].(float64)
		if number < 1 || number != math.Trunc(number) {
			return Policy{}, fault.Invalid("the view policy's %s must be a whole number from 1 up", key)
		}
		// A product of two limits must not overflow.
		given[key] = min(number, math.MaxInt32)
	}
	if given["zip_ratio"] != nil {
		policy.ZipRatioFloor = 1 // a ratio that the user states holds at every size
	}
	checked, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(checked, &policy)
	}
	return policy.Filled(), err
}

func policyKeys() []string {
	var fields map[string]int
	text, _ := json.Marshal(Policy{}) // a struct of integers cannot fail, either way
	_ = json.Unmarshal(text, &fields)
	return slices.Sorted(maps.Keys(fields))
}
