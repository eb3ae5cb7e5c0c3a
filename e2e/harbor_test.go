package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// inHarborContainer runs a script where a task's files lie as its image and Harbor would put them, with this
// machine's packages for the image's. scripts/harbor.sh builds the real image.
func inHarborContainer(t *testing.T, task, script string) *exec.Cmd {
	passwd := filepath.Join(onDisk(t, memfs.Files{"passwd": []byte("user:x:1000:1000::/home/user:/bin/sh\n")}), "passwd")
	args := []string{
		"--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--die-with-parent", "--clearenv", "--proc", "/proc", "--dev", "/dev",
		"--setenv", "PATH", "/usr/local/bin:/usr/bin:/bin", "--dir", "/tmp/.X11-unix", "--dir", "/home/user", "--ro-bind", passwd, "/etc/passwd",
	}
	for _, system := range []string{"/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/xdg", "/etc/machine-id", "/var/cache/fontconfig"} {
		args = append(args, "--ro-bind-try", system, system)
	}
	args = append(args, "--tmpfs", "/usr/local/bin")
	for name, place := range map[string]string{
		"environment/rea": "/usr/local/bin/rea", "environment/desktop.json": "/etc/rea/desktop.json",
		"environment/seed": "/seed", "tests": "/tests", "solution": "/solution",
	} {
		args = append(args, "--ro-bind", filepath.Join(task, name), place)
	}
	return exec.Command(testenv.Program(t, "bwrap"), append(args, "sh", "-ec", "cp -r /seed/. /home/user; "+script)...)
}

func TestAHarborTaskServesItsScreenAndRewardsOnlyTheOracle(t *testing.T) {
	t.Parallel()
	app, task := application("abiword"), filepath.Join(t.TempDir(), "task")
	rea(t, 0, "export", captured(t, app), task, "--prompt", app.Task.Prompt, "--target", "harbor")

	const grade = "/tests/test.sh; cat /logs/verifier/reward.txt; "
	got := execute(inHarborContainer(t, task, "rea container start >&2 & rea container start >&2; "+grade+"/solution/solve.sh; "+grade))
	if got.stdout != "0\n1\n" {
		t.Errorf("want the rewards 0 and 1 from %s", got)
	}

	transport := &mcp.CommandTransport{Command: inHarborContainer(t, task, "exec rea container mcp")}
	session := testenv.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil))
	defer session.Close()
	shot := testenv.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "computer_screenshot"}))
	if picture, ok := shot.Content[len(shot.Content)-1].(*mcp.ImageContent); !ok || picture.MIMEType != "image/png" {
		t.Errorf("the screenshot is %+v", shot)
	}

	got = execute(inHarborContainer(t, task, "cp /bin/false /usr/local/bin/abiword; rea container start"))
	if got.code != 1 || !strings.Contains(got.stderr, "abiword did not start") {
		t.Errorf("an application that dies should fail the health check: %s", got)
	}
}
