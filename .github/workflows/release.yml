# The tag release/v1.2.3 starts this workflow, which makes the tag v1.2.3. See docs/releasing.md.
name: Release

on:
  push:
    tags: ["release/v*"]

permissions:
  contents: read

concurrency: release

jobs:
  archives:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    outputs:
      version: ${{ steps.names.outputs.version }}
      image: ${{ steps.names.outputs.image }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Name the release
        id: names
        run: |
          version=${GITHUB_REF_NAME#release/}
          sh .github/release/validate.sh "$version"
          released=$(gh api "repos/$GITHUB_REPOSITORY/git/matching-refs/tags/$version" --jq '.[].ref')
          if grep -qxF "refs/tags/$version" <<<"$released"; then
            echo "$version is already released; take the next version" >&2
            exit 1
          fi
          printf 'version=%s\nimage=ghcr.io/%s\n' "$version" "${GITHUB_REPOSITORY,,}" >>"$GITHUB_OUTPUT"
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - run: go test ./...
      - run: sh .github/release/archives.sh "$VERSION" dist
        env:
          VERSION: ${{ steps.names.outputs.version }}
      - uses: actions/upload-artifact@v7
        with:
          name: archives
          path: dist
          if-no-files-found: error

  image:
    needs: archives
    strategy:
      matrix:
        include:
          - {arch: amd64, runner: ubuntu-24.04}
          - {arch: arm64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    permissions:
      contents: read
      packages: write
    env:
      VERSION: ${{ needs.archives.outputs.version }}
      TAG: ${{ needs.archives.outputs.image }}:${{ needs.archives.outputs.version }}-${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build the image and try it
        run: |
          docker build --build-arg "VERSION=$VERSION" --tag "$TAG" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.revision=$GITHUB_SHA" \
            --label "org.opencontainers.image.version=$VERSION" .
          docker run --rm --entrypoint claudevet "$TAG" version | grep -F "version $VERSION "
      - name: Push it
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker push "$TAG"
        env:
          GH_TOKEN: ${{ github.token }}

  publish:
    needs: [archives, image]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
      packages: write
    env:
      VERSION: ${{ needs.archives.outputs.version }}
      IMAGE: ${{ needs.archives.outputs.image }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v7
        with:
          token: ${{ secrets.RELEASE_TOKEN || github.token }}
      - uses: actions/download-artifact@v8
        with:
          name: archives
          path: dist
      - name: Join the architectures in one image
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker buildx imagetools create --tag "$IMAGE:$VERSION" "$IMAGE:$VERSION-amd64" "$IMAGE:$VERSION-arm64"
      - name: Tag an action that runs the image
        # Users pull without a login, so an image that is still private stops the release here.
        run: |
          docker logout ghcr.io
          manifest=$(docker buildx imagetools inspect "$IMAGE:$VERSION" --format '{{json .Manifest}}')
          sh .github/release/tag.sh "$VERSION" "$IMAGE@$(jq -r .digest <<<"$manifest")"
        env:
          GIT_AUTHOR_NAME: github-actions[bot]
          GIT_AUTHOR_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
          GIT_COMMITTER_NAME: github-actions[bot]
          GIT_COMMITTER_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
      - name: Publish the archives
        run: |
          flags=(--verify-tag --generate-notes --title "$VERSION")
          if [[ $VERSION == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$VERSION" "${flags[@]}" dist/*

  # GitHub may refuse this push, which must not cost the version its tag or its archives.
  major:
    needs: [archives, publish]
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          token: ${{ secrets.RELEASE_TOKEN || github.token }}
      - name: Move the major tag
        run: sh .github/release/major.sh "$VERSION"
        env:
          VERSION: ${{ needs.archives.outputs.version }}
