#!/bin/bash
# A minute of the programs of `make check-random`, with the batch that is under way at the end.
set -euo pipefail
cd "$TOP"
python3 -m testsuite.random.run --plugin "$PLUGIN" --jobs 1 --seconds 55
