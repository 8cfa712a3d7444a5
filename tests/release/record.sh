#!/usr/bin/env bash
# Records what the first release does, in golden/. With --season, it first plays the stored season.
# Only what is missing is recorded, so this is for a new test. It needs the project's git history.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
release=$(mktemp -d)
trap 'rm -rf "$release"' EXIT
git -C "$here/../.." archive 441e5f4 | tar -x -C "$release"
cd "$release"
make .venv/dev.installed

if [[ ${1-} == --season ]]; then
    shift
    mkdir /tmp/season  # the database holds this path, which the tests replace
    trap 'rm -rf "$release" /tmp/season' EXIT
    cp "$here"/files/*.* /tmp/season
    (cd /tmp/season && PYTHONPATH=$release "$release/.venv/bin/python" "$here/make_season.py" "$here/season")
fi

cp -r "$here" tests/release
rm -rf tests/release/corrected
# That release stopped a bare --resume at the server's ladder.
RECORD=1 .venv/bin/pytest tests/release -o addopts=--import-mode=importlib \
    --deselect 'tests/release/test_season.py::test_its_tournament_finishes[bare]' "$@"
cp -r tests/release/golden "$here"
