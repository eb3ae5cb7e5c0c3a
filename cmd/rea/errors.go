package main

import (
	"cmp"
	"fmt"
	"os"

	"rea/internal/fault"
)

// An errorObject is what --json prints in place of a result.
type errorObject struct {
	Code        fault.Code `json:"code"`
	Category    string     `json:"category"`
	Message     string     `json:"message"`
	Retryable   bool       `json:"retryable"`
	Remediation struct {
		Action string `json:"action"`
	} `json:"remediation"`
	Details *errorDetails `json:"details,omitempty"`
}

type errorDetails struct {
	Issues []errorIssue `json:"issues"`
}

type errorIssue struct {
	Path    []string `json:"path"`
	Reason  string   `json:"reason"`
	Message string   `json:"message"`
}

// failureKinds gives each code its category, and the advice for an error with no hint of its own.
var failureKinds = map[fault.Code]struct {
	category, advice string
	retryable        bool
}{
	fault.InvalidRequest:        {"invalid_input", "correct the input that the message names", false},
	fault.CapabilityUnavailable: {"unavailable", "`rea doctor` says what this machine lacks", false},
	fault.Cancelled:             {"cancelled", "run the command again", true},
	fault.ExecutionFailure:      {"execution_failure", "mend the cause that the message names, and run the command again", true},
	fault.CleanupIncomplete:     {"execution_failure", "remove what the message names", false},
}

func printError(err error, asJSON bool) {
	failure := fault.Of(err)
	if asJSON && printJSON(newErrorObject(failure)) == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "rea:", inert(failure.Error()))
	if failure.Hint != "" {
		fmt.Fprintln(os.Stderr, "hint:", inert(failure.Hint))
	}
}

func newErrorObject(failure *fault.Error) errorObject {
	kind := failureKinds[failure.Code]
	object := errorObject{Code: failure.Code, Category: kind.category, Message: failure.Error(), Retryable: kind.retryable}
	object.Remediation.Action = cmp.Or(failure.Hint, kind.advice)
	if failure.Code == fault.InvalidRequest {
		issue := errorIssue{Path: []string{}, Reason: "invalid_value", Message: object.Message}
		if failure.Path != "" {
			issue.Path = append(issue.Path, failure.Path)
		}
		object.Details = &errorDetails{Issues: []errorIssue{issue}}
	}
	return object
}
