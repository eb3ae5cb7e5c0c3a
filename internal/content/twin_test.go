package content

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
)

// readBoth reads a file in Go and in Python, and fails the test unless both give the same tree or error.
func readBoth(t gradertest.T, home memfs.Files, name string, formatting bool) (*File, error) {
	t.Helper()
	file, err := Read(home, name, Options{Formatting: formatting})
	needed := memfs.Files{name: home[name], name + "-wal": home[name+"-wal"]}
	var python json.RawMessage
	pythonErr := gradertest.Try("content_read.read_content", &python, needed, name, formatting)
	if err != nil || pythonErr != nil {
		if err == nil || pythonErr == nil || !strings.HasSuffix(pythonErr.Error(), ": "+err.Error()+"\n") {
			t.Fatalf("%s\n    Go: %v\nPython: %v", name, err, pythonErr)
		}
		return nil, err
	}
	var root Node
	if err := json.Unmarshal(python, &root); err != nil {
		t.Fatalf("%v", err)
	}
	ours, theirs := strings.Split(outline(file.Root, true), "\n"), strings.Split(outline(&root, true), "\n")
	for i := range max(len(ours), len(theirs)) {
		if i >= min(len(ours), len(theirs)) || ours[i] != theirs[i] {
			t.Fatalf("%s, node %d\n    Go: %q\nPython: %q", name, i, ours[i:min(i+3, len(ours))], theirs[i:min(i+3, len(theirs))])
		}
	}
	return file, nil
}

// outline spells a tree, one node to a line.
func outline(root *Node, traits bool) string {
	var out strings.Builder
	var write func(node *Node, indent string)
	write = func(node *Node, indent string) {
		out.WriteString(indent + Spell(node.Name, node.Key))
		if node.Text != "" {
			fmt.Fprintf(&out, " %q", node.Text)
		}
		if traits {
			fmt.Fprintf(&out, " %d", node.Traits)
		}
		out.WriteString("\n")
		for _, c := range node.Children {
			write(c, indent+"  ")
		}
	}
	if root.Text != "" {
		fmt.Fprintf(&out, "%q\n", root.Text)
	}
	for _, c := range root.Children {
		write(c, "")
	}
	return out.String()
}

func TestGoAndPythonReadRealFilesAlike(t *testing.T) {
	seen, formats := map[string]bool{}, map[Format]bool{}
	for _, app := range append(testenv.Apps("apps"), testenv.Apps("field")...) {
		files := app.Files(".")
		for _, name := range files.Names() {
			if digest := bytesDigest(files[name]); !seen[digest] {
				seen[digest] = true
				for _, formatting := range []bool{false, true} {
					if file, err := readBoth(t, files, name, formatting); err == nil {
						formats[file.Format] = true
					}
				}
			}
		}
	}
	for _, format := range []Format{Document, XML, SQLite, Keyfile, Text} {
		if !formats[format] {
			t.Errorf("no file was read as %s", format)
		}
	}
}
