package sandbox

import (
	"slices"
	"strings"
	"testing"
)

func TestBindsShowTheApplicationAndNoMore(t *testing.T) {
	t.Setenv("HOME", "/home/ada")
	for executable, want := range map[string]string{
		"/usr/bin/demo":                    "",
		"/opt/vendor/app/bin/demo":         "/opt/vendor",
		"/home/ada/apps/demo-1.2/bin/demo": "/home/ada/apps/demo-1.2",
		"/home/ada/demo-1.2/demo":          "/home/ada/demo-1.2",
		"/home/ada/bin/demo":               "/home/ada/bin",
		"/home/ada/.local/bin/demo":        "/home/ada/.local/bin",
		"/home/ada/Downloads/demo":         "/home/ada/Downloads/demo",
		"/home/ada/demo":                   "/home/ada/demo",
		"/tmp/demo":                        "/tmp/demo",
	} {
		binds := []Bind{{want, want}}
		if want == "" {
			binds = nil
		}
		if got := BindsFor(executable); !slices.Equal(got, binds) {
			t.Errorf("%s: got %v, want %q", executable, got, want)
		}
	}
}

func TestTheFixFitsTheBlock(t *testing.T) {
	for setting, want := range map[string]string{
		"kernel.apparmor_restrict_unprivileged_userns=1": "apparmor_parser",
		"kernel.unprivileged_userns_clone=0":             "unprivileged_userns_clone=1",
		"user.max_user_namespaces=0":                     "max_user_namespaces=",
		"nothing=1":                                      "container",
	} {
		name, value, _ := strings.Cut(setting, "=")
		read := func(asked string) string { return map[string]string{name: value}[asked] }
		if got := namespaceFix(read, false); !strings.Contains(got, want) {
			t.Errorf("%s: %s", setting, got)
		}
		if got := namespaceFix(read, true); !strings.HasPrefix(got, containerFix) || !strings.Contains(got, want) {
			t.Errorf("%s, in a container: %s", setting, got)
		}
	}
}
