package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"time"

	"rea/internal/files/memfs"
)

const (
	maxNameLength = 48
	maxSettle     = 5 * time.Minute
)

var (
	slug         = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	variableName = regexp.MustCompile(`^REA_[A-Z0-9_]+$`)
	dconfGroup   = regexp.MustCompile(`^(/[^/\[\]\x00-\x1f]+)+/$`)
	aptPackage   = regexp.MustCompile(`^[a-z0-9][a-z0-9+.-]+(=[A-Za-z0-9.+:~-]+|/[a-z0-9.-]+)?$`)
)

// validate refuses a rea.json whose names could reach outside the bundle or the home.
func (idx *index) validate() error {
	if err := idx.Validate(); err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, task := range idx.Tasks {
		if !slug.MatchString(task.Name) || seen[task.Name] {
			return fmt.Errorf("the task name %q is not valid, or is used twice", task.Name)
		}
		seen[task.Name] = true
		if err := task.validate(); err != nil {
			return fmt.Errorf("task %q: %w", task.Name, err)
		}
	}
	return nil
}

func (t indexedTask) validate() error {
	if _, ok := t.States["end"]; !ok {
		return errors.New("it has no end state")
	}
	for name, state := range t.States {
		if !new(Task).setState(name, nil) {
			return fmt.Errorf("%q cannot name a state", name)
		}
		if err := homePaths(state.Deleted); err != nil {
			return err
		}
	}
	if s := t.Settle; s.HoldMS < 0 || s.LimitMS < s.HoldMS || s.LimitMS > maxSettle.Milliseconds() {
		return fmt.Errorf("its settle times must rise from hold_ms to limit_ms, within %s", maxSettle)
	}
	return nil
}

// Validate reports the first name or path that agentenv would refuse, or that leaves the home.
func (m *Manifest) Validate() error {
	if !slug.MatchString(m.Name) || len(m.Name) > maxNameLength {
		return fmt.Errorf("the environment's name %q must be at most %d lower-case letters, digits and inner hyphens", m.Name, maxNameLength)
	}
	if len(m.Launch.Argv) == 0 || m.Launch.Argv[0] == "" || m.Launch.Window.Class == "" {
		return errors.New("the launch needs a program and a window class")
	}
	var withheld, variables []string
	for _, w := range m.Privacy.Withheld {
		withheld, variables = append(withheld, w.File), append(variables, w.Variable)
	}
	return cmp.Or(
		homePaths(slices.Concat(m.Paths, m.Launch.Documents, withheld)),
		m.Seed.Validate(),
		disjoint(m.Paths),
		allMatch("a dconf group", dconfGroup, m.DconfGroups),
		allMatch("a withheld file's variable", variableName, variables),
		m.Install.validate(),
	)
}

func homePaths(names []string) error {
	for _, name := range names {
		if !memfs.ValidName(name) {
			return fmt.Errorf("%q is not a path inside the home", name)
		}
	}
	return nil
}

func disjoint(paths []string) error {
	times := make(map[string]int, len(paths))
	for _, name := range paths {
		times[name]++
	}
	for _, inner := range paths {
		for outer := inner; path.Dir(outer) != outer; outer = path.Dir(outer) {
			if times[outer] > 1 || times[outer] > 0 && outer != inner {
				return fmt.Errorf("the owned path %q is inside %q", inner, outer)
			}
		}
	}
	return nil
}

func allMatch(what string, pattern *regexp.Regexp, values []string) error {
	for _, value := range values {
		if !pattern.MatchString(value) {
			return fmt.Errorf("%q cannot name %s", value, what)
		}
	}
	return nil
}
