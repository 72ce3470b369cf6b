#!/usr/bin/env bash
# Tries a real model on the main job, with the built binaries: real-model.sh BASE_URL MODEL
set -euo pipefail
root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/install.sh
source "$root/scripts/install.sh"

need_cargo
need_compiler
need_postgres
manifest=(--locked --manifest-path "$root/Cargo.toml")
cargo build "${manifest[@]}" --workspace --bins --example real_model
exec "${CARGO_TARGET_DIR:-$root/target}/debug/examples/real_model" "$@"
