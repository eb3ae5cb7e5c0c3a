package check

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"rea/export/internal/jsonsource"
	"rea/internal/fault"
)

// A problem is a fault at one place in a task, such as checks[0].kind.
type problem struct {
	path, message, fix string
}

// invalid reports a fault in the key at path. The message follows the key's
// name: invalid("table", "is missing").
func invalid(path, format string, args ...any) *problem {
	return &problem{path: path, message: fmt.Sprintf(format, args...)}
}

func (p *problem) Error() string { return cmp.Or(p.path, "the task") + " " + p.message }

func (p *problem) hint(format string, args ...any) *problem {
	p.fix = fmt.Sprintf(format, args...)
	return p
}

// suggest hints at the known word nearest to a mistyped one, or else at them all.
func (p *problem) suggest(typed string, known []string) *problem {
	return p.hint("%s", cmp.Or(fault.Suggest(typed, known), "use one of "+strings.Join(known, ", ")))
}

// fault turns the problem into an error for the user, after words that say where it is.
func (p *problem) fault(where string) error {
	return fault.Invalid("%s: %w", where, p).WithHint("%s", p.fix).At(p.path)
}

func asProblem(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	return &problem{message: err.Error(), fix: fault.Of(err).Hint}
}

// under places an error, which may be nil, inside the value at path.
func under(path string, err error) error {
	if err == nil {
		return nil
	}
	p := *asProblem(err)
	p.path = jsonsource.Join(path, p.path)
	return &p
}

func index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

func firstOf(errs ...error) error { return cmp.Or(errs...) }
