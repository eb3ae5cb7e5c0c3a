package dpkg

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Holds fails unless file is the .deb of that package and version.
func Holds(ctx context.Context, file, name, version string) error {
	out, err := exec.CommandContext(ctx, "dpkg-deb", "--show", "--showformat=${Package} ${Version}", "--", file).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return fmt.Errorf("%s is not a Debian package: %w", file, err)
	}
	if wanted := strings.TrimSpace(name + " " + version); string(out) != wanted {
		return fmt.Errorf("%s holds %s, but the application is %s", file, out, wanted)
	}
	return nil
}
