#!/usr/bin/env bash
# Usage: with-shop.sh refresh-native.sh PROGRAM URLS IN_FLIGHT
# Runs price-refresh or its twin on threads, checks the rows, and prints one JSON line. The time is
# the whole process's, start-up included.
set -euo pipefail
example=$(dirname "${BASH_SOURCE[0]}")/../../examples/price-refresh
usage=$(mktemp)
trap 'rm -f "$usage"' EXIT

"$example/refresh-shop.sh" "$2" "$3" /usr/bin/time -o "$usage" -f '%e %U %S %M' "$1" >&2
awk -v peer="${1##*/}" -v urls="$2" -v in_flight="$3" '{
  printf "{\"peer\":\"%s\",\"workload\":\"refresh\",\"urls\":%d,\"in_flight\":%d,", peer, urls, in_flight
  printf "\"urls_per_s\":%.0f,\"cpu_us_per_url\":%.1f,\"peak_mib\":%.1f}\n",
    urls / $1, ($2 + $3) * 1e6 / urls, $4 / 1024
}' "$usage"
