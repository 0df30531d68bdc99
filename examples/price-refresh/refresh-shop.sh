#!/usr/bin/env bash
# Usage: with-shop.sh refresh-shop.sh URLS IN_FLIGHT PROGRAM...
# Runs PROGRAM on the shop's first URLS items, and checks that each then has the right row.
set -euo pipefail
count=$1 in_flight=$2
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT

seq -f "http://127.0.0.1:$SHOP_HTTP_PORT/item/%.0f" "$count" >"$dir/urls.txt"
"${@:3}" --urls "$dir/urls.txt" --in-flight "$in_flight" --failed "$dir/failed-urls.txt" \
  --db "mysql://root@127.0.0.1:$SHOP_DB_PORT/shop"

right=$(mariadb --no-defaults -uroot -h127.0.0.1 -P"$SHOP_DB_PORT" -N -e \
  "SELECT COUNT(*) FROM shop.prices WHERE id BETWEEN 1 AND $count AND cents = 100 * id + 99 AND stock = 7")
echo "$right of $count rows are right"
((right == count))
