#!/usr/bin/env bash
# Usage: bench/refresh/run.sh [compare URLS IN_FLIGHT | all-urls | parked]
# With no argument, installs and builds what is missing and runs everything. Each run has a fresh
# shop, and prints one JSON line.
#   compare   the job on fibers, on plain threads and on the JDK's virtual threads
#   all-urls  600,000 URLs on fibers, checking the row of each
#   parked    the memory of 600,000 parked fibers
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
shop=examples/price-refresh/with-shop.sh
fibers=build/default/examples/price-refresh/price-refresh
built=build/default/bench/refresh

compare() {
  $shop bench/refresh/refresh-native.sh $fibers "$@"
  $shop bench/refresh/refresh-native.sh $built/refresh-threads "$@"
  $shop bench/refresh/refresh-jdk.sh "$@"
}

case ${1:-} in
  compare) compare "$2" "$3" ;;
  all-urls) $shop bench/refresh/refresh-native.sh $fibers 600000 2000 ;;
  parked) $built/parked-fibers ;;
  '')
    scripts/install-deps build 'component-*' 'test-*' bench-jdk bench-refresh
    cmake --preset default >&2
    cmake --build --preset default --target price-refresh refresh-threads parked-fibers >&2
    bench/refresh/run.sh compare 60000 240
    bench/refresh/run.sh compare 200000 2000
    bench/refresh/run.sh all-urls
    bench/refresh/run.sh parked
    ;;
  *)
    echo "Usage: $0 [compare URLS IN_FLIGHT | all-urls | parked]" >&2
    exit 2
    ;;
esac
