#!/usr/bin/env bash
# Usage: examples/price-refresh/run.sh [URLS [IN_FLIGHT]]
# Installs what is missing, builds the example, and runs it against a throwaway shop.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

scripts/install-deps build example-refresh
scripts/build-example price-refresh
examples/price-refresh/with-shop.sh examples/price-refresh/refresh-shop.sh \
  "${1:-20000}" "${2:-240}" build/default/examples/price-refresh/price-refresh
