package screen

import (
	"errors"
	"fmt"

	"rea/internal/fault"
)

// The codes of a refusal, as agentenv's computers name them.
const (
	invalidArgument = "invalid_argument"
	outOfBounds     = "out_of_bounds"
	staleFrame      = "stale_frame"
	unsupported     = "unsupported"
)

// ToolError is a refusal: the call was wrong, and nothing was done.
type ToolError struct {
	Code string
	Err  error
}

func (e *ToolError) Error() string { return e.Err.Error() }
func (e *ToolError) Unwrap() error { return e.Err }

func refuse(code, format string, args ...any) error {
	return &ToolError{Code: code, Err: fmt.Errorf(format, args...)}
}

// Failure describes an error from Call as the tools report one: a line of text, and structured content.
func Failure(err error) (text string, structured map[string]any) {
	code, applied := "internal", "unknown"
	if refusal, ok := errors.AsType[*ToolError](err); ok {
		code, applied = refusal.Code, "no"
	}
	details := map[string]any{"code": code, "message": err.Error(), "retryable": code == staleFrame, "applied": applied}
	text = code + ": " + err.Error()
	if hint := fault.Of(err).Hint; hint != "" {
		details["hint"], text = hint, text+"; "+hint
	}
	return text, details
}
