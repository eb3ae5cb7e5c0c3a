package dpkg

import (
	"cmp"
	"os"
	"strings"
)

// Release returns the fields of os-release(5), such as ID and VERSION_ID.
func Release() map[string]string {
	text, err := os.ReadFile("/etc/os-release")
	if err != nil {
		text, _ = os.ReadFile("/usr/lib/os-release")
	}
	fields := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok {
			fields[name] = strings.Trim(value, `"'`)
		}
	}
	return fields
}

// System names the operating system, as in "Debian GNU/Linux 12 (bookworm)".
func System() string { return cmp.Or(Release()["PRETTY_NAME"], "Linux") }
