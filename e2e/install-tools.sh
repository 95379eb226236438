#!/bin/sh
# Installs the programs that the end-to-end tests need and the machine lacks.
set -eu

# Debian 12 lacks these build tools, so they come from conda-forge.
conda=${XDG_CACHE_HOME:-$HOME/.cache}/claudevet-ci/build-tools-1
if [ ! -x "$conda/bin/just" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "the end-to-end tests need micromamba, to install just, Task, uv, mise, Deno and Compose" >&2
		exit 1
	fi
	micromamba create -y -q -p "$conda" -c conda-forge just=1.48.1 go-task=3.51.1 uv=0.12.21 mise=2026.4.3 deno=2.8.0 docker-compose=5.5.1
fi

missing=
need() { command -v "$1" >/dev/null || missing="$missing $2"; }

need chromium chromium
command -v firefox >/dev/null || need firefox-esr firefox-esr
need tmux tmux
need npm npm
need pre-commit pre-commit
need make make
need cargo cargo
need composer composer
need python3 python3
need zip zip
need unzip unzip
need jq jq
need fish fish
need zsh zsh
need ip iproute2
[ -f /usr/share/bash-completion/bash_completion ] || missing="$missing bash-completion"
# The same choice of engine as in e2e/internal/container.
if [ "${E2E_ENGINE:-}" = buildah ] || { [ -z "${E2E_ENGINE:-}${DOCKER_HOST:-}" ] && [ ! -S /var/run/docker.sock ]; }; then
	need buildah buildah
	need crun crun
	need debootstrap debootstrap
fi
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
	echo "the end-to-end tests need:$missing" >&2
	exit 1
fi
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
# shellcheck disable=SC2086 # a list of words
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
