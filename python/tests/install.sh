#!/usr/bin/env bash
# Installs the package from a wheel, and from this repository's HEAD by its git URL. Each goes into
# a bare environment outside the checkout, and runs there.
set -euo pipefail
wheel=$(realpath "$1")
root=$(realpath "$(dirname "$0")/../..")
away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT
cd "$away"

# The clone's crates must not pass for the checkout's in a shared target folder, so they get a
# profile of their own. It is unoptimised, since building takes far longer than running.
export CARGO_PROFILE_INSTALLED_INHERITS=dev CARGO_PROFILE_INSTALLED_OPT_LEVEL=0
export CARGO_PROFILE_INSTALLED_DEBUG=false MATURIN_PEP517_ARGS='--profile installed'

for source in "$wheel" "git+file://$root@$(git -C "$root" rev-parse HEAD)#subdirectory=python"; do
  python3 -m venv --clear env
  env/bin/pip install -q "$source"
  env/bin/python - <<'PYTHON'
import importlib.resources

import battletree

assert abs(battletree.sample("strikes").odds().wins[0] - 0.998514614721) < 1e-11
assert battletree.load().walk(8).nodes == 225_396
for name in ("py.typed", "_engine.pyi"):
    assert importlib.resources.files("battletree").joinpath(name).is_file()
print("installed and ran", battletree.__file__)
PYTHON
done
