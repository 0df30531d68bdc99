#!/usr/bin/env bash
# Usage: with-shop.sh refresh-jdk.sh URLS IN_FLIGHT
# Runs the batch job on JDK 25 and prints one JSON line. JDK_HOME names an installed JDK 25;
# otherwise run `scripts/install-deps bench-jdk bench-refresh` first.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
jdk=${JDK_HOME:-$here/../../build/conda/bench-jdk}
classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT
jars=$(printf '/usr/share/java/%s.jar:' HikariCP mariadb-java-client slf4j-api slf4j-nop)
"$jdk/bin/javac" -cp "$jars" -d "$classes" "$here/PriceRefresh.java"
"$jdk/bin/java" -cp "$jars$classes" PriceRefresh "$1" "$2" "$SHOP_HTTP_PORT" "$SHOP_DB_PORT"
