#!/bin/sh
# Tags a commit on top of HEAD whose action.yml runs a published image, and pushes the tag: tag.sh VERSION IMAGE@DIGEST
# No branch moves.
set -eu

if [ $# -ne 2 ] || ! printf '%s\n' "$2" | grep -Eqx '[a-z0-9./_:-]+@sha256:[0-9a-f]{64}'; then
	echo "usage: $0 VERSION IMAGE@sha256:DIGEST" >&2
	exit 2
fi
version=$1 image=$2
sh "$(dirname "$0")/validate.sh" "$version"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git show HEAD:action.yml | sed "s|^  image: Dockerfile\$|  image: docker://$image|" >"$work/action.yml"
if ! grep -qF "image: docker://$image" "$work/action.yml"; then
	echo 'action.yml has no line "  image: Dockerfile"' >&2
	exit 1
fi
export GIT_INDEX_FILE="$work/index"
git read-tree HEAD
git update-index --cacheinfo "100644,$(git hash-object -w "$work/action.yml"),action.yml"
tree=$(git write-tree)

# Go's checksum database remembers a version for good, so its tag never moves. A second try of the same release may go on.
released=$(git ls-remote --tags --refs origin | sed 's|.*refs/tags/||')
if printf '%s\n' "$released" | grep -qxF "$version"; then
	git fetch -q origin "refs/tags/$version"
	[ "$(git rev-parse 'FETCH_HEAD^{tree}')" != "$tree" ] || exit 0
	echo "$version is already released with other content; take the next version" >&2
	exit 1
fi

commit=$(git commit-tree -p HEAD -m "Release $version" -m "The action runs the published image, so that users skip the build." "$tree")
git push -q origin "$commit:refs/tags/$version"
