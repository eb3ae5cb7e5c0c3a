package evidence

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"

	"rea/internal/parse/jsonfile"
)

// CaptureOperation is the operation of the record in a capture folder.
const CaptureOperation = "capture_desktop_application"

const providerVersion = "1"

// Record is the envelope of every result: what was done, with which parameters, and what came of it.
type Record struct {
	ID            string          `json:"evidence_id"`
	Subject       json.RawMessage `json:"subject"`
	Provider      Provider        `json:"provider"`
	PredicateType string          `json:"predicate_type"`
	Operation     string          `json:"operation"`
	Parameters    json.RawMessage `json:"parameters"`
	RawResult     json.RawMessage `json:"raw_result"`
	Result        json.RawMessage `json:"normalized_result"`
	Confidence    string          `json:"confidence"`
	Authority     string          `json:"authority"`
	Environment   *Environment    `json:"environment"`
	Limitations   []string        `json:"limitations"`
	Locations     []any           `json:"locations"`
	// Links are the ids of the records that this one was made from.
	Links []string `json:"evidence_links"`
}

// Provider names the program that made a record.
type Provider struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Environment says where a capture ran.
type Environment struct {
	ID           string `json:"id"`
	Platform     string `json:"platform"`
	Architecture string `json:"architecture"`
	Isolation    string `json:"isolation"`
}

// NewRecord wraps the result of an operation, which is a command's name with
// underscores or hyphens. A "limitations" list at the top of the result is repeated in the envelope.
func NewRecord(operation string, parameters, result any, links ...string) (Record, error) {
	r := envelope(strings.ReplaceAll(operation, "-", "_"))
	r.Links = append(r.Links, links...)
	if parameters == nil {
		parameters = struct{}{}
	}
	var err error
	if r.Parameters, err = jsonfile.Compact(parameters); err != nil {
		return Record{}, err
	}
	if r.Result, err = jsonfile.Compact(result); err != nil {
		return Record{}, err
	}
	whole, err := jsonfile.Compact(r)
	if err != nil {
		return Record{}, err
	}
	var members map[string]any
	if err := decodeTree(whole, &members); err != nil {
		return Record{}, err
	}
	if body, ok := members["normalized_result"].(map[string]any); ok {
		r.Limitations, members["limitations"] = sentences(body["limitations"])
	}
	r.ID = identify(members)
	return r, nil
}

func envelope(operation string) Record {
	r := Record{
		Provider:      Provider{"rea-desktop", "REA desktop application capture", providerVersion},
		PredicateType: "rea.desktop-application-" + strings.ReplaceAll(operation, "_", "-"),
		Operation:     operation,
		Confidence:    "derived",
		Authority:     "analyst-inference",
		Limitations:   []string{},
		Locations:     []any{},
		Links:         []string{},
	}
	switch operation {
	case CaptureOperation:
		r.PredicateType, r.Confidence, r.Authority = "rea.desktop-application-capture", "observed", "controlled-replay"
		r.Environment = &Environment{runtime.GOOS + "-" + runtime.GOARCH, runtime.GOOS, runtime.GOARCH, "none"}
	case "inspect_desktop_application_state":
		r.PredicateType, r.Confidence = "rea.desktop-application-state", "inferred"
	case "describe_desktop_application_task":
		r.PredicateType, r.Confidence = "rea.desktop-application-task-draft", "inferred"
	case "export_desktop_application":
		r.PredicateType = "rea.desktop-application-export"
	case "witness":
		r.PredicateType, r.Confidence, r.Authority = "rea.desktop-build-witness", "observed", "controlled-replay"
	}
	return r
}

// sentences returns the strings of a decoded list, typed and as a tree.
func sentences(tree any) ([]string, []any) {
	typed, kept := []string{}, []any{}
	list, _ := tree.([]any)
	for _, member := range list {
		if s, ok := member.(string); ok {
			typed, kept = append(typed, s), append(kept, s)
		}
	}
	return typed, kept
}

// identify computes a decoded record's id, and removes the id that it held.
func identify(members map[string]any) string {
	delete(members, "evidence_id")
	return "ev_" + Hash(appendCanonical(nil, members)).String()
}

// ParseRecord reads a record, and refuses one whose id is not the hash of its content.
func ParseRecord(data []byte) (Record, error) {
	var r Record
	if err := json.Unmarshal(data, &r); err != nil {
		return Record{}, fmt.Errorf("not an evidence record: %w", err)
	}
	var members map[string]any
	if err := decodeTree(data, &members); err != nil {
		return Record{}, fmt.Errorf("not an evidence record: %w", err)
	}
	if id := identify(members); id != r.ID {
		return Record{}, fmt.Errorf("its evidence_id is %q, but its content hashes to %q", r.ID, id)
	}
	if r.Provider.Version != providerVersion {
		return Record{}, fmt.Errorf("it is of version %q, and this rea reads version %s", r.Provider.Version, providerVersion)
	}
	return r, nil
}
