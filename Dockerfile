FROM golang:1.26-trixie AS build
WORKDIR /src
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false \
    -ldflags="-s -w -X github.com/claudevet/claudevet/internal/version.release=${VERSION}" -o /claudevet ./cmd/claudevet

FROM node:24-trixie-slim AS node

FROM debian:trixie-slim
# Git's plumbing needs no Perl, which is half of what the package brings.
RUN apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt /usr/share/doc /usr/share/man /usr/share/locale \
       /usr/share/perl /usr/lib/*/perl /usr/lib/*/libperl.so*
# npm installs Claude Code, and only in a run that has something to review.
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
COPY --from=build /claudevet /usr/local/bin/claudevet
# No USER, since the runner's mounts need root, and no shell, which would drop inputs that have a hyphen in their name.
ENTRYPOINT ["/usr/local/bin/claudevet", "action"]
