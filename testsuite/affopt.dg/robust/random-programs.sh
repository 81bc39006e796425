#!/bin/bash
# A minute of the programs of `make check-random`.
set -euo pipefail
cd "$TOP"
python3 -m testsuite.random.run --plugin "$PLUGIN" --jobs 1 --seconds 60
