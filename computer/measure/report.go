package measure

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
)

// A report is what an agent may print of its own run. The longer names are Claude Code's.
type report struct {
	Turns     *int     `json:"turns"`
	NumTurns  *int     `json:"num_turns"`
	Cost      *float64 `json:"cost_usd"`
	TotalCost *float64 `json:"total_cost_usd"`
}

// reported finds the turns and cost in an agent's stdout: in the whole of it as JSON, or else in
// the last line of JSON that has either. Of an array, it reads the last element.
func reported(stdout []byte) (turns *int, cost *float64) {
	for _, text := range slices.Backward(append(bytes.Split(stdout, []byte("\n")), stdout)) {
		var r report
		if json.Unmarshal(lastElement(text), &r) == nil && r != (report{}) {
			return cmp.Or(r.Turns, r.NumTurns), cmp.Or(r.Cost, r.TotalCost)
		}
	}
	return nil, nil
}

// lastElement returns text as it is, unless it is a JSON array.
func lastElement(text []byte) []byte {
	var list []json.RawMessage
	if json.Unmarshal(text, &list) == nil && len(list) > 0 {
		return list[len(list)-1]
	}
	return text
}
