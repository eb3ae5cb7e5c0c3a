#!/bin/sh
# Puts an exported Harbor task through the real `harbor run`, in containers that need no Docker engine:
# doing nothing must earn 0, a cheat 0, and the oracle 1. It needs root, and Python 3.12 for harbor.
#
#   scripts/harbor.sh [APPLICATION...]    folders of testdata/apps; the default is abiword
#
# PYTHON names the interpreter. HARBOR_WORK, by default .tools/harbor, keeps the base image, its layers and the results.
set -eu
cd "$(dirname "$0")/.."

version=0.25.0
base=localhost/rea-base
[ $# -gt 0 ] || set -- abiword
[ "$(id -u)" = 0 ] || { echo "Run this as root: mmdebstrap and buildah's chroot need it." >&2; exit 1; }
scripts/need mmdebstrap buildah
mkdir -p "${HARBOR_WORK:=.tools/harbor}"
work=$(realpath "$HARBOR_WORK")

if [ ! -x "$work/venv/bin/harbor" ]; then
	"${PYTHON:=python3}" -c 'import sys; sys.exit(sys.version_info < (3, 12) and "harbor needs Python 3.12: set PYTHON")'
	echo "Installing harbor $version into $work/venv"
	"$PYTHON" -m venv "$work/venv"
	"$work/venv/bin/pip" install --quiet --disable-pip-version-check "harbor==$version"
fi

# The images stay apart from the machine's own.
export CONTAINERS_STORAGE_CONF="$work/storage.conf" BUILDAH_ISOLATION=chroot
printf '[storage]\ndriver = "overlay"\ngraphroot = "%s/images"\nrunroot = "%s/run"\n' "$work" "$work" >"$CONTAINERS_STORAGE_CONF"
if ! buildah inspect --type image $base >/dev/null 2>&1; then
	# The witness is recorded on this machine's release, so the base is of that release too.
	[ -f "$work/base.tar" ] || {
		mmdebstrap --variant=minbase "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$work/new.tar"
		mv "$work/new.tar" "$work/base.tar"
	}
	empty=$(buildah from scratch)
	buildah add --quiet "$empty" "$work/base.tar" /
	buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$empty"
	buildah commit --quiet --rm "$empty" $base
fi

CGO_ENABLED=0 go build -o "$work/rea" ./cmd/rea
export HARBOR_TELEMETRY=off LITELLM_LOCAL_MODEL_COST_MAP=True PYTHONPATH="$PWD/scripts" PYTHONDONTWRITEBYTECODE=1

# expect REWARD AGENT runs the task in $out, and compares the reward that harbor read.
expect() {
	job=${2##*:}
	"$work/venv/bin/harbor" run --quiet --path "$out/task" --agent "$2" --env harbor_buildah:Buildah \
		--jobs-dir "$out/jobs" --job-name "$job" >"$out/$job.log" 2>&1 || { cat "$out/$job.log"; exit 1; }
	"$work/venv/bin/python" - "$1" "$job" "$out/jobs/$job"/*/result.json <<-'PYTHON'
		import json, sys
		wanted, agent, result = float(sys.argv[1]), sys.argv[2], json.load(open(sys.argv[3]))
		if failure := result["exception_info"]: sys.exit(f"{agent}: {failure['exception_message']}")
		reward = result["verifier_result"]["rewards"]["reward"]
		print(f"{result['task_name']}: {agent} earned {reward}")
		sys.exit(reward != wanted and f"it should earn {wanted}; see {sys.argv[3]}")
	PYTHON
}

for application in "$@"; do
	from=$PWD/testdata/apps/$application
	out=$work/$application
	rm -rf "$out"
	mkdir "$out"
	facts='import json, sys; app = json.load(open(sys.argv[1]))'
	entry=$(python3 -c "$facts; print(app['desktop_entry'])" "$from/app.json")
	document=$(python3 -c "$facts; print(*[a for a in app['arguments'] if a.startswith('~/')])" "$from/app.json")
	task=$from/checks.json
	[ -f "$task" ] || task=$from/task.json
	"$work/rea" capture --private --home "$from/start" --desktop-entry "$entry" ${document:+--argument "$document"} \
		--drive "sh '$from/demo.sh'" --output "$out/capture" >/dev/null
	"$work/rea" export "$out/capture" "$out/task" --task "$task" --target harbor --base $base >/dev/null
	expect 0 nop
	expect 0 harbor_buildah:Cheat
	expect 1 oracle
done
