package recovery

import "testing"

func TestOnlyRecoveryDataIsLeftOut(t *testing.T) {
	const (
		profile  = ".config/libreoffice/4/user/"
		settings = profile + "registrymodifications.xcu"
		kept     = `<item oor:path="/org.openoffice.Office.Recovery/AutoSave"><prop/></item>` + "\n"
		session  = `<item oor:path="/org.openoffice.Office.Recovery/RecoveryList"><node>` + "\n</node></item>\n"
	)
	for name, want := range map[string]string{settings: kept + kept, "Documents/a.xml": kept + session + kept} {
		if got := string(Without(name, []byte(kept+session+kept))); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
	for name, want := range map[string]bool{profile + "backup/a.odt": true, settings: false, "Documents/backup/a.odt": false} {
		if IsFile(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
