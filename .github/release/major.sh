#!/bin/sh
# Moves a version's major tag, such as v1, to the highest release of that major that is not a pre-release: major.sh VERSION
set -eu

sh "$(dirname "$0")/validate.sh" "${1:-}"
major=${1%%.*}
released=$(git ls-remote --tags --refs origin)
highest=$(printf '%s\n' "$released" | sed 's|.*refs/tags/||' | grep -Ex "$major\.[0-9]+\.[0-9]+" | sort -t. -k2,2n -k3,3n | tail -n 1)
[ -n "$highest" ] || exit 0

git fetch -q origin "refs/tags/$highest"
if ! git push -q origin "+FETCH_HEAD:refs/tags/$major"; then
	echo "$highest is released, but $major could not be moved to it. GitHub refuses that to a workflow's own token once a workflow file" >&2
	echo "has changed. Set the secret RELEASE_TOKEN and run this job again, or run in your clone: sh .github/release/major.sh $1" >&2
	exit 1
fi
