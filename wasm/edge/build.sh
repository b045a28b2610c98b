#!/usr/bin/env bash
# Builds the Worker into build/ under a folder, which is this one unless another is given.
set -euo pipefail
cd "$(dirname "$0")"
out=${1:-.}/build
go tool workers-assets-gen -mode=go -o "$out"
GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags='-s -w' -o "$out/app.wasm" .
