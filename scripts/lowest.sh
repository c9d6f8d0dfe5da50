#!/usr/bin/env bash
# Uses the wheel as a user would, with each direct dependency at the lower bound that pyproject.toml declares.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" # so that nothing is imported from the checkout
unset PYTHONPATH BENCHHOUSE_WAREHOUSE
export DO_NOT_TRACK=1 HF_HUB_DISABLE_TELEMETRY=1

"${PYTHON:-python3}" -m venv venv
# shellcheck source=/dev/null
source venv/bin/activate
pip install --quiet uv

# Exact pins, because uv's lowest-direct silently passes over a bound that cannot be installed.
python - "$root/pyproject.toml" >lowest.txt <<'PYTHON'
import pathlib, sys, tomllib
project = tomllib.loads(pathlib.Path(sys.argv[1]).read_text())["project"]
extras = project["optional-dependencies"]
for requirement in project["dependencies"] + extras["dask"] + extras["s3"]:
    assert ">=" in requirement, f"{requirement} has no lower bound"
    print(requirement.replace(">=", "=="))
PYTHON
uv build --quiet --wheel --out-dir dist "$root"
uv pip install --quiet --requirements lowest.txt dist/*.whl hypothesis "moto[s3]" flask flask-cors pytest

set -x
XDG_CACHE_HOME=$scratch/cache benchhouse demo >/dev/null
test ! -e cache/benchhouse # the wheel's plan fits, so none was compiled
export BENCHHOUSE_WAREHOUSE=demo-warehouse
benchhouse report --figures figures
benchhouse compare "$root"/examples/llama_cpp/a100/llama-bench/2026-0{3-16,4-13}.jsonl >/dev/null
mkdir demo-warehouse/models
echo "select run_id from {{ ref('dim_runs') }}" >demo-warehouse/models/mine.sql
benchhouse build
benchhouse export dataset >/dev/null
benchhouse export own --table mine
unset BENCHHOUSE_WAREHOUSE
pytest --quiet -p no:cacheprovider -k "test_reading or no_reply or local_copy or bucket or test_workers" \
    "$root"/tests/{share/test_hub_limits,share/test_remote_sources,ingest/test_workers}.py

# What a user gets who upgrades only altair. Its own `save` checks the version of vl-convert.
uv pip install --quiet --upgrade-package altair altair
benchhouse report --warehouse demo-warehouse
python -c "import altair; altair.Chart().mark_point().save('chart.svg')"
