// Package launchline finds the application in a launch line, behind the programs that only start it.
package launchline

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"rea/internal/files/memfs"
)

const chdir = "--chdir="

// terminal starts a program that has no window of its own.
var terminal = []string{"xterm", "-fa", "Monospace", "-fs", "11", "-e"}

var (
	interpreter = regexp.MustCompile(`^(python|perl|ruby|node|nodejs|java|wish|tclsh|lua|php|mono|guile|gjs|electron|(ba|da|z)?sh)[\d.]*$`)
	// notAFile matches the options that give an interpreter its code, or a module's name.
	notAFile = regexp.MustCompile(`^(-[a-z]?[cem]|--eval)$`)
)

// InTerminal returns a line that runs argv in a terminal.
func InTerminal(argv []string) []string { return slices.Concat(terminal, argv) }

// HasTerminal reports whether [InTerminal] made a line.
func HasTerminal(argv []string) bool {
	return len(argv) > len(terminal) && slices.Equal(argv[:len(terminal)], terminal)
}

// InFolder returns a line that runs argv in a folder.
func InFolder(folder string, argv []string) []string {
	return slices.Concat([]string{"env", chdir + folder}, argv)
}

// Folder returns the folder that [InFolder] gave a line, and the line without it. The folder is "" if there is none.
func Folder(argv []string) (folder string, rest []string) {
	if len(argv) > 2 && argv[0] == "env" && strings.HasPrefix(argv[1], chdir) {
		return argv[1][len(chdir):], argv[2:]
	}
	return "", argv
}

// IsInterpreter reports whether a program's work is to run others' code, as a shell's or Python's is.
func IsInterpreter(program string) bool { return interpreter.MatchString(path.Base(program)) }

// Command returns the place of the first word that is neither `env NAME=value` nor our terminal.
func Command(argv []string) int {
	next := 0
	switch {
	case HasTerminal(argv):
		next = len(terminal)
	case path.Base(argv[0]) == "env":
		next = 1 + slices.IndexFunc(argv[1:], func(word string) bool { return !strings.Contains(word, "=") })
	}
	if next == 0 || strings.HasPrefix(argv[next], "-") {
		return 0
	}
	return next + Command(argv[next:])
}

// Script returns the place of the file that the command runs, if that is an interpreter, and else 0.
func Script(argv []string) int {
	at := Command(argv)
	if !IsInterpreter(argv[at]) {
		return 0
	}
	for at++; at < len(argv) && !notAFile.MatchString(argv[at]); at++ {
		if !strings.HasPrefix(argv[at], "-") {
			return at
		}
	}
	return 0
}

// Program returns the place of what must be installed: an interpreter's script, or else the command.
// A script under seeded, which may be empty, comes with the seed and does not count.
func Program(argv []string, seeded string) int {
	if at := Script(argv); at > 0 && path.IsAbs(argv[at]) && (seeded == "" || !memfs.Under(argv[at], seeded)) {
		return at
	}
	return Command(argv)
}

// Moved returns the line for the word at a place to be program, where all that was unpacked with it has moved alike.
// inner is the program's path among those files.
func Moved(argv []string, at int, inner, program string) []string {
	top := func(file string) string { return path.Join(file, strings.Repeat("../", 1+strings.Count(inner, "/"))) }
	from, to := top(argv[at]), top(program)
	moved := slices.Clone(argv)
	if folder, _ := Folder(argv); folder != "" && memfs.Under(folder, from) {
		moved[1] = chdir + path.Join(to, folder[len(from):])
	}
	moved[at] = program
	return moved
}
