package launchline

import (
	"strings"
	"testing"
)

func TestProgram(t *testing.T) {
	for line, want := range map[string]string{
		"pad /tmp/a.py":                             "pad",
		"env A=1 B=2 pad x":                         "pad",
		"env -i pad":                                "env",
		"env A=1":                                   "env",
		"env --chdir=/opt/a env A=1 ./pad":          "./pad",
		"xterm -e pad":                              "xterm",
		"/bin/sh -c /opt/pad":                       "/bin/sh",
		"bash -lc /opt/pad":                         "bash",
		"python3 -m pad /opt/a":                     "python3",
		"python3.11 -u /opt/a/pad.py":               "/opt/a/pad.py",
		"python3 /home/user/pad.py":                 "python3",
		"java -Xmx1g -jar /opt/pad.jar":             "/opt/pad.jar",
		strings.Join(InTerminal(nil), " ") + " top": "top",
	} {
		argv := strings.Fields(line)
		if got := argv[Program(argv, "/home/user")]; got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestAFolderMovesWithItsProgram(t *testing.T) {
	for folder, want := range map[string]string{"/srv/pad-1/data": "/opt/pad/pad-1/data", "/var/data": "/var/data"} {
		moved := Moved(InFolder(folder, []string{"/srv/pad-1/bin/pad"}), 2, "pad-1/bin/pad", "/opt/pad/pad-1/bin/pad")
		if got, rest := Folder(moved); got != want || rest[0] != "/opt/pad/pad-1/bin/pad" {
			t.Errorf("%s: got %q", folder, moved)
		}
	}
}
