#!/usr/bin/env bash
# Usage: check.sh
# Parses the rendered pipelines, and runs the Ruby scripts on JRuby against a stand-in for Logstash.
set -euo pipefail

readonly python_version=3.12 parser_version=0.0.3 pyparsing_version=3.3.4 jruby_version=9.4.13.0
readonly jruby_sha256=e3612050b94877ba7be01e29ab88782c0a4e07c71391f2316f3b5213e6fd89f3

cd "$(dirname "${BASH_SOURCE[0]}")"
root=$(cd ../.. && pwd)
export HELIO_CACHE=${HELIO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/helio}
parser=$HELIO_CACHE/parts/logstash-pipeline-parser-$parser_version
jruby=$HELIO_CACHE/parts/jruby-$jruby_version
jruby_jar=$jruby/jruby-complete-$jruby_version.jar

with_java() { "$root/scripts/with-tools.sh" maven -- "$@"; }

install_parser() {
  # conda's package cache is shared with the other installers.
  flock "$HELIO_CACHE/lock" bash "$root/platform/component/scripts/conda-create.sh" "$parser" --quiet "python=$python_version" pip
  # conda's pip has its own list of certificate authorities, without that of a company's proxy or mirror.
  local bundle=${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}
  [[ ! -r $bundle ]] || export PIP_CERT=${PIP_CERT:-$bundle}
  "$parser/bin/python" -m pip install --quiet --disable-pip-version-check --no-cache-dir --root-user-action ignore \
    "logstash-pipeline-parser==$parser_version" "pyparsing==$pyparsing_version"
}

install_jruby() {
  with_java mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
    "-Dartifact=org.jruby:jruby-complete:$jruby_version" "-DoutputDirectory=$jruby"
  echo "$jruby_sha256  $jruby_jar" | sha256sum --check --quiet
}

# provide DIR INSTALLER
provide() {
  [[ ! -e $1/.helio-complete ]] || return 0
  echo "Installing $(basename "$1") ..." >&2
  rm -rf "$1"
  mkdir -p "$HELIO_CACHE/parts"
  "$2" >&2
  touch "$1/.helio-complete"
}

provide "$parser" install_parser
provide "$jruby" install_jruby

"$parser/bin/python" -I test/parse_pipelines.py testdata/rendered/*.conf example/*/*.conf

# The small heap is part of the test: no message may take much memory.
ruby=(with_java java -Xmx384m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
  --add-opens java.base/sun.nio.ch=ALL-UNNAMED --add-opens java.base/java.io=ALL-UNNAMED -jar "$jruby_jar")
if ! lint=$("${ruby[@]}" --disable-gems -wc ruby/*.rb ruby/helio/*.rb test/*.rb 2>&1) || [[ $lint == *warning:* ]]; then
  echo "$lint" >&2
  exit 1
fi
"${ruby[@]}" test/run.rb
