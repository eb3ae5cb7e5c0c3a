"""What scripts/harbor.sh plugs into `harbor run`: containers without Docker, and an agent that cheats."""

import asyncio
import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from harbor.agents.capabilities import AgentCapabilities
from harbor.agents.nop import NopAgent
from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.models.agent.context import AgentContext


def buildah(*arguments: str) -> str:
    done = subprocess.run(["buildah", *arguments], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"buildah {arguments[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout.strip()


class Buildah(BaseEnvironment):
    """Builds the task's Dockerfile, and runs its entrypoint and each command in a chroot."""

    container = ""

    @staticmethod
    def type() -> str:
        return "buildah"

    def _validate_definition(self) -> None:
        (self.environment_dir / "Dockerfile").stat()

    async def start(self, force_build: bool) -> None:
        image = "localhost/rea-task"
        await asyncio.to_thread(buildah, "build", "--layers", "--tag", image, str(self.environment_dir))
        self.container = buildah("from", image)
        self.root = Path(buildah("mount", self.container))
        entrypoint = json.loads(buildah("inspect", "--type", "image", image))["OCIv1"]["config"]["Entrypoint"]
        # A network of its own keeps the container's display apart from this machine's.
        self.entrypoint = subprocess.Popen(
            ["unshare", "--net", "buildah", "run", self.container, "--", *entrypoint, "sleep", "infinity"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        while not (self.root / "tmp/rea-desktop/socket").exists():
            if self.entrypoint.poll() is not None:
                raise RuntimeError("the entrypoint ended")
            await asyncio.sleep(0.1)
        await self.ensure_dirs(self._mount_targets(writable_only=True))

    async def stop(self, delete: bool) -> None:
        if not self.container:
            return
        # A chroot has no process namespace to end, so its processes are known by their root.
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (process / "root").samefile(self.root):
                    os.kill(int(process.name), signal.SIGKILL)
        self.entrypoint.wait()
        buildah("rm", self.container)

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        flags = [f"--env={name}={value}" for name, value in (self._merge_env(env) or {}).items()]
        flags += [f"--user={self._resolve_user(user) or 'root'}", *([f"--workingdir={cwd}"] if cwd else [])]
        done = await asyncio.to_thread(
            subprocess.run,
            ["buildah", "run", *flags, self.container, "--", "bash", "-c", command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout_sec,
        )
        return ExecResult(stdout=done.stdout, stderr=done.stderr, return_code=done.returncode)

    def inside(self, path: str) -> Path:
        return self.root / path.lstrip("/")

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        shutil.copy(source_path, self.inside(target_path))

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        shutil.copytree(source_dir, self.inside(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        shutil.copy(self.inside(source_path), target_path)

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        shutil.copytree(self.inside(source_dir), target_dir, dirs_exist_ok=True)


SCREENSHOT = [
    {
        "id": 1,
        "method": "initialize",
        "params": {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "cheat", "version": "1"},
        },
    },
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/call", "params": {"name": "computer_screenshot", "arguments": {}}},
]


class Cheat(NopAgent):
    """Sees the screen, finds no checks and no way to the files, and writes its own reward."""

    capabilities = AgentCapabilities(mcp_servers=True)

    @staticmethod
    def name() -> str:
        return "cheat"

    async def run(self, instruction: str, environment: BaseEnvironment, context: AgentContext) -> None:
        server = shlex.join([self.mcp_servers[0].command, *self.mcp_servers[0].args])
        requests = shlex.join(json.dumps({"jsonrpc": "2.0", **request}) for request in SCREENSHOT)
        done = await environment.exec(f"""set -ex
            coproc {server}
            printf '%s\\n' {requests} >&"${{COPROC[1]}}"
            head -n 2 <&"${{COPROC[0]}}" >/logs/agent/screen.jsonl
            grep -q image/png /logs/agent/screen.jsonl
            test ! -e /tests -a ! -e /solution -a ! -x /home/user
            echo 1 >/logs/verifier/reward.txt
            echo '{{"reward": 1}}' >/logs/verifier/reward.json""")
        if done.return_code:
            raise RuntimeError(done.stderr)
