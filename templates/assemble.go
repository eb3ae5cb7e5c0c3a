package templates

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	mainGuard = `if __name__ == "__main__":`
	// divider tells a reviewer where to stop.
	divider = `# =============================================================================
# Nothing in the sections below is particular to this application or task. Each
# is a file of rea's templates/grader, copied as it is but for its imports.
# =============================================================================`
)

// Assemble makes one self-contained Python file, since a verifier may have no
// sibling files. Wherever the imports that open source name a module of
// grader/, as in `from .views import read_view`, that module and those it
// needs are copied in. All other imports are merged and sorted.
//
// The source comes first, since it is what a reviewer must read. Only its main
// guard, if it has one, follows the modules.
func Assemble(source string) (string, error) {
	own, a := splitModule(source), assembly{imports: imports{}, copied: map[string]bool{}}
	if err := a.require(own); err != nil {
		return "", err
	}
	code, main := own.body, ""
	if at := strings.LastIndex("\n"+code, "\n"+mainGuard); at >= 0 {
		code, main = strings.TrimSpace(code[:at]), code[at:]
	}
	body := join("\n\n\n", code, divider, join("\n\n\n", a.modules...), main)
	return join(gapBefore(body), join("\n\n", own.opening, a.imports.String()), body) + "\n", nil
}

type assembly struct {
	imports imports
	copied  map[string]bool // false while its own imports are being copied
	modules []string
}

var graderImport = regexp.MustCompile(`^from \.(\w+) import `)

func (a *assembly) require(m module) error {
	for _, statement := range m.imports {
		match := graderImport.FindStringSubmatch(statement)
		if match == nil {
			a.imports.add(statement)
		} else if err := a.copyIn(match[1]); err != nil {
			return err
		}
	}
	return nil
}

func (a *assembly) copyIn(name string) error {
	if done, started := a.copied[name]; done {
		return nil
	} else if started {
		return fmt.Errorf("grader module %s imports itself, through others", name)
	}
	source, err := Files.ReadFile("grader/" + name + ".py")
	if err != nil {
		return fmt.Errorf("no grader module %s: %w", name, err)
	}
	m := splitModule(string(source))
	a.copied[name] = false
	if err := a.require(m); err != nil {
		return err
	}
	a.copied[name] = true
	a.modules = append(a.modules, join(gapBefore(m.body), banner(name, m.opening), m.body))
	return nil
}

// module is a Python file in three pieces. Only its head is parsed, so no
// string further down, whatever it holds, is taken for an import.
type module struct {
	opening string // comments and the docstring
	imports []string
	body    string
}

var (
	moduleOpening   = regexp.MustCompile(`^(?:#.*\n|\n)*(?:r?"""(?s:\\.|[^\\])*?""")?`)
	importStatement = regexp.MustCompile(`^\s*((?:from [\w.]+ )?import (?:\([^)]*\))?.*)`)
	definition      = regexp.MustCompile(`^(?:#.*\n+)*(?:def |async def |class |@)`)
)

func splitModule(source string) module {
	opening := moduleOpening.FindString(source)
	m, rest := module{opening: strings.TrimSpace(opening)}, source[len(opening):]
	for match := importStatement.FindStringSubmatch(rest); match != nil; match = importStatement.FindStringSubmatch(rest) {
		m.imports, rest = append(m.imports, match[1]), rest[len(match[0]):]
	}
	if len(m.imports) == 0 && !strings.HasSuffix(opening, `"""`) {
		m.opening, rest = "", source // its comments belong to the code
	}
	m.body = strings.TrimSpace(rest)
	return m
}

// banner turns a module's docstring into the comment that heads its section.
func banner(name, docstring string) string {
	lines := []string{"# --- " + name + ".py " + strings.Repeat("-", 69-len(name))}
	for line := range strings.Lines(strings.Trim(docstring, "\"\n")) {
		lines = append(lines, strings.TrimSpace("# "+line))
	}
	return strings.Join(lines, "\n")
}

func gapBefore(code string) string {
	if definition.MatchString(code) {
		return "\n\n\n"
	}
	return "\n\n"
}

// join joins the pieces that are not empty.
func join(separator string, pieces ...string) string {
	var text strings.Builder
	for _, piece := range pieces {
		if piece != "" && text.Len() > 0 {
			text.WriteString(separator)
		}
		text.WriteString(piece)
	}
	return text.String()
}
