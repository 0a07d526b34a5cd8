import os
import subprocess
import sys

PROGRAM = """
import resource, sys
from carsim.compiler import entry

@entry
def double(number):
    return 2 * number

if sys.argv[1:]:
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
print(double(21), sum(double.stats.cache_hits.values()))
"""


def test_a_damaged_cache_or_a_full_disk_only_costs_a_compile(tmp_path):
    def run(*arguments):
        command = [sys.executable, tmp_path / "program.py", *arguments]
        environment = os.environ | {"CARSIM_CACHE": str(tmp_path)}
        return subprocess.check_output(command, env=environment, text=True).split()

    (tmp_path / "program.py").write_text(PROGRAM)
    assert run() == ["42", "0"]
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert run("full") == ["42", "0"]
    assert run() == ["42", "0"]
    assert run() == ["42", "1"]
