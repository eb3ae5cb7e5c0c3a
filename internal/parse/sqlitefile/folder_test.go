package sqlitefile

import (
	"os"
	"path/filepath"
	"testing"

	"rea/internal/testkit/testenv"
)

func TestOnlyAnAbandonedCopyIsSwept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live, killed := testenv.Must(Open(nil, nil)), testenv.Must(Open(nil, nil))
	defer live.Close()
	testenv.Must(0, killed.folder.Close())
	sweep()
	if left := testenv.Must(os.ReadDir(os.TempDir())); len(left) != 1 || left[0].Name() != filepath.Base(live.folder.Name()) {
		t.Errorf("%v are left, and %s is in use", left, live.Path)
	}
}
