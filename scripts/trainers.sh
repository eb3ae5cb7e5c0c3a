#!/bin/sh
# Runs the tests of the trainers' tools that are too heavy for `make test`. It installs them into .tools first.
#
# PYTHON names the interpreter, which must be 3.12 or later.
set -eu
cd "$(dirname "$0")/.."

# install FOLDER PACKAGE... makes a Python environment, once.
install() {
	[ ! -e "$1/installed" ] || return 0
	"${PYTHON:=python3}" -c 'import sys; sys.exit(sys.version_info < (3, 12) and "this needs Python 3.12: set PYTHON")'
	venv=$1
	shift
	echo "Installing $* into $venv"
	"$PYTHON" -m venv --clear "$venv"
	"$venv/bin/pip" install --quiet --disable-pip-version-check "$@"
	touch "$venv/installed"
}
tools=$PWD/.tools
install "$tools/openenv" agentenv-framework==0.9.1364 openenv==0.10.0 datasets==5.2.0 -e ./python
install "$tools/verifiers" 'verifiers[harbor]==0.4.0'

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
CGO_ENABLED=0 go build -trimpath -o "$work/bin/rea" ./cmd/rea
export PATH="$work/bin:$PATH" HOME="$work" REA_TEST_BUNDLE="$work/bundle"
export DOCKER_HOST="unix://$work/no-docker.sock" HF_HUB_OFFLINE=1 GRADIO_ANALYTICS_ENABLED=False LITELLM_LOCAL_MODEL_COST_MAP=True
scripts/demonstrate abiword "$REA_TEST_BUNDLE"
scripts/demonstrate abiword "$work/harbor" --target harbor --image example.com/memo:1
cd python/tests
"$tools/openenv/bin/python" -m unittest test_trainers
REA_TEST_TASK="$work/harbor" "$tools/verifiers/bin/python" -m unittest test_verifiers
