package fault

import (
	"context"
	"fmt"
	"strings"
	"syscall"
	"testing"
)

func TestOfKeepsTheWholeMessageAndTheInnerHint(t *testing.T) {
	inner := Invalid("no task %q", "x").WithHint("list them").At("--task")
	got := Of(fmt.Errorf("bundle b: %w", inner))
	if got.Error() != `bundle b: no task "x"` || got.Code != InvalidRequest || got.Hint != "list them" || got.Path != "--task" {
		t.Errorf("got %+v", got)
	}
}

func TestOfKnowsPlainErrors(t *testing.T) {
	if got := Of(Failed("boot: %w", context.Canceled)); got.Code != Cancelled {
		t.Errorf("code = %s", got.Code)
	}
	if got := Of(fmt.Errorf("write: %w", syscall.ENOSPC)); got.Code != ExecutionFailure || !strings.Contains(got.Hint, "disk is full") {
		t.Errorf("got %+v", got)
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"lines_present", "lines_absent", "kind", "file"}
	for typed, want := range map[string]string{
		"linesPresent": `did you mean "lines_present"?`,
		"knid":         `did you mean "kind"?`,
		"pointer":      "",
	} {
		if got := Suggest(typed, known); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", typed, got, want)
		}
	}
}
