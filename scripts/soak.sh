#!/bin/sh
# Plays episodes of three real applications and a shell that saves late: right, wrong, random, abandoned and killed ones.
#
#   scripts/soak.sh [EPISODES]    the default is 1000
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
CGO_ENABLED=0 go build -trimpath -o "$work/bin/rea" ./cmd/rea
for app in abiword dia lyx; do
	PATH="$work/bin:$PATH" scripts/demonstrate $app "$work/bundles/$app"
done
go test ./computer/pool -v -timeout 0 -run TestSoak -soak.episodes "${1:-1000}" -soak.bundles "$work/bundles/*"
