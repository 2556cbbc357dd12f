#!/usr/bin/env bats
# toon_utils with the packages that its callers use. PYTHON_ENV is an environment with packages.txt.

load ../helpers

setup() {
    common_setup
    export PYTHONPATH=$ROOT/scripts PYTHONDONTWRITEBYTECODE=1 PATH=$PYTHON_ENV/bin:$PATH
}

@test "frames and arrays of every common dtype come back right" {
    python "$ROOT/tests/python/test_frames.py" --failfast
}

@test "Pydantic's types and LangChain's documents go in and come out" {
    python "$ROOT/tests/python/test_models.py"
}

@test "a small stack is safe where Python's json goes deeper than libtoon" {
    python "$ROOT/tests/python/test_toon_utils.py" Services
}

@test "the build hook has sound types" {
    mypy --strict --cache-dir mypy "$ROOT"/scripts/release/*.py
}
