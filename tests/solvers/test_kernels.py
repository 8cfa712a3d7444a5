import importlib
import subprocess
import sys

import pytest
from numba.core.event import install_recorder

from solvers import kernel_cache
from tests.support.bots import write

SQUARES = """
    from addends import addend
    from solvers.kernels import kernel

    @kernel("int64(int64)")
    def square_and_add(number):
        return number * number + addend()
"""


@pytest.fixture
def run_afresh(tmp_path, monkeypatch):
    """Calls a kernel as a new process would. Gives its answer, and whether it was compiled."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    write("squares.py", SQUARES)
    write_addend(1)

    def run(given=()):
        monkeypatch.setattr(kernel_cache, "in_memory", dict(given))
        kernel_cache._stamp_of.cache_clear()
        with install_recorder("numba:compile") as compilations:
            answer = importlib.import_module("squares").square_and_add(3)
        del sys.modules["squares"], sys.modules["addends"]
        return answer, bool(compilations.buffer)

    return run


def write_addend(number):
    write("addends.py", f"from solvers.kernels import kernel\naddend = kernel()(lambda: {number})")


def test_a_kernel_is_compiled_again_only_when_one_that_it_calls_has_changed(run_afresh):
    assert [run_afresh(), run_afresh()] == [(10, True), (10, False)]
    write_addend(2)
    assert run_afresh() == (11, True)


@pytest.mark.parametrize("damage", [lambda x: x[:-99], lambda x: x[:999] + b"!?" + x[1001:]])
def test_a_damaged_file_is_replaced(run_afresh, tmp_path, damage):
    run_afresh()
    for file in tmp_path.rglob("*.nbc"):
        file.write_bytes(damage(file.read_bytes()))
    assert [run_afresh(), run_afresh()] == [(10, True), (10, False)]


@pytest.mark.parametrize("folder", ["home", "chosen"])
def test_an_install_that_cannot_be_written_keeps_them_elsewhere(
    run_afresh, tmp_path, monkeypatch, folder
):
    write("__pycache__", "in the way, even of root")
    if folder == "chosen":
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / folder))
    assert [run_afresh(), run_afresh()] == [(10, True), (10, False)]
    assert {file.parents[1].name for file in tmp_path.rglob("*.nbc")} == {folder}


def test_with_nowhere_to_write_it_runs_and_can_be_given_to_another_process(run_afresh):
    write("__pycache__", "in the way")
    write("home", "in the way")
    assert [run_afresh(), run_afresh()] == [(10, True), (10, True)]
    assert run_afresh(given=kernel_cache.in_memory) == (10, False)


@pytest.mark.slow
def test_a_kernel_from_the_cache_runs_without_readying_the_compiler():
    program = """if True:
        import sys
        from arena.odds import equity
        print(equity("AsKs", "QsJsTs", against="22+"), "numba.np.arraymath" in sys.modules)
    """
    for _ in range(2):  # the first may have to compile
        printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed == "1.0 False\n"
