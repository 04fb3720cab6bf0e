#!/usr/bin/env bash
# Installs the package into two empty projects outside the checkout, and rides out a rate limit in each.
# The git URL gives the last commit, not the work tree.
set -euo pipefail

root=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
cd "$work"
"$root/bin/decider" serve --listen "unix://$work/socket" --http-listen off 2>decider.log &
trap 'kill $!; rm -rf "$work"' EXIT

cat >agent.py <<'PYTHON'
import subprocess
import sys
from importlib.metadata import version

import httpx

from retry_decider import Decider, Retry

retries: list[Retry] = []
http = Decider(timeout_ms=20_000, on_retry_scheduled=retries.append).http_client(httpx.Client)
with subprocess.Popen(sys.argv[1], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as provider:
    assert provider.stdout
    scripts = provider.stdout.readline().strip() + "/scripts"
    url = httpx.post(scripts, json=[{"error": "rate_limit"}, {}]).json()["url"]
    assert "Hello" in http.post(f"{url}/chat/completions").text
assert [retry.stand_in for retry in retries] == [False]
print("works with grpcio", version("grpcio"), "and protobuf", version("protobuf"))
PYTHON

try() {
	local project=$1
	shift
	"${PYTHON:-python3}" -m venv "$project"
	"$project/bin/pip" install --quiet httpx mypy "$@"
	DECIDER_ADDR="unix://$work/socket" "$project/bin/python" agent.py "$root/bin/mock-provider"
	"$project/bin/mypy" --strict agent.py
}

"${PYTHON:-python3}" -m pip wheel --quiet --no-deps --wheel-dir dist "$root/clients/python"
try from-wheel dist/*.whl 'grpcio==1.62.*' 'protobuf==4.25.*'
try from-git "git+file://$root#subdirectory=clients/python"
