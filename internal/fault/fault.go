// Package fault gives errors what a person needs to act on them: the likely
// fix, and a code that programs can branch on.
package fault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"syscall"
)

// A Code is the kind of a failure, as --json output names it.
type Code string

// The codes of the command line's error object.
const (
	InvalidRequest        Code = "invalid_request"
	CapabilityUnavailable Code = "capability_unavailable"
	Cancelled             Code = "cancelled"
	ExecutionFailure      Code = "execution_failure"
	CleanupIncomplete     Code = "cleanup_incomplete"
)

// An Error is a failure with its code and likely fix.
type Error struct {
	Code Code
	Hint string
	// Path names the flag, field or file that an invalid request got wrong.
	Path string
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// New formats an error as fmt.Errorf does.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Err: fmt.Errorf(format, args...)}
}

// Invalid reports input that we refuse.
func Invalid(format string, args ...any) *Error { return New(InvalidRequest, format, args...) }

// Unavailable reports something that this machine lacks.
func Unavailable(format string, args ...any) *Error {
	return New(CapabilityUnavailable, format, args...)
}

// Failed reports work that was started and could not be finished.
func Failed(format string, args ...any) *Error { return New(ExecutionFailure, format, args...) }

// WithHint sets the likely fix.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// At sets the flag, field or file at fault.
func (e *Error) At(path string) *Error {
	e.Path = path
	return e
}

// Of describes any error. Its message is the whole chain's; the code, hint and
// path are the outermost that the chain has.
func Of(err error) *Error {
	whole := &Error{Err: err}
	for inner := new(Error); errors.As(err, &inner); err = inner.Err {
		whole.Code = cmp.Or(whole.Code, inner.Code)
		whole.Hint = cmp.Or(whole.Hint, inner.Hint)
		whole.Path = cmp.Or(whole.Path, inner.Path)
	}
	if errors.Is(whole.Err, context.Canceled) {
		whole.Code = Cancelled
	}
	if errors.Is(whole.Err, syscall.ENOSPC) || errors.Is(whole.Err, syscall.EDQUOT) {
		whole.Hint = cmp.Or(whole.Hint, "the disk is full; free some space, or write to another one")
	}
	whole.Code = cmp.Or(whole.Code, ExecutionFailure)
	return whole
}
