"""How many round trips a scheme gets, and when they are made again. test_faults.py has the schemes
that they catch."""

import re
import subprocess

import pytest

from added import toys
from kembench.runner.round_trips import seconds_allowed
from kembench.util.errors import UsageError
from support import kembench, need

# Each process that makes round trips leaves the scheme's name in a file.
TOP = """\
#include <stdio.h>
#include <time.h>
#include <unistd.h>
int helper(void);
static void spend(clock_t ms) { for (clock_t end = clock() + ms * 1000; clock() < end;) {} }
__attribute__((constructor)) static void leave_mark(int count, char **words) {
    if (!strcmp(words[1], "check")) { FILE *f = fopen("%s", "a"); fputs("%s ", f); fclose(f); }
}"""
BODIES = {
    "quick": {},
    "slow-keys": {"keypair": "spend(5);"},
    "slow": {"dec": "spend(5);"},
    "own-randomness": {"keypair": "sk[0] = (unsigned char)getpid(); sk[1] = getpid() >> 8;"},
    "shared": {"dec": "if (helper()) return 1;"},
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """The counts, and who made round trips, in runs that allow 0.25, 0.2 and 0.3 s."""
    root = tmp_path_factory.mktemp("trips")
    for name, bodies in BODIES.items():
        toys.bare(root / name, TOP % (root / "marks", name), **bodies)
    toys.write(root, {"helper.c": "int helper(void) { return 0; }"})
    subprocess.run([need("cc"), "-shared", "-olibhelper.so", "helper.c"], cwd=root, check=True)
    toys.write(root, {"shared/META.yml": f"flags: ['-L{root}', -lhelper, '-Wl,-rpath,{root}']"})
    options = [word for name in BODIES for word in ("--add", root / name)]
    found = []
    for seconds in ("0.25", "0.2", "0.3"):
        (root / "marks").write_text("")
        env = {"KEMBENCH_ROUND_TRIP_SECONDS": seconds}
        done = kembench("verify", "--kem", "quick", *options, env=env)
        assert done.returncode == 0, done.stderr
        rows = re.findall(
            r"^(\S+) ref .* (\d+) +(\d+) +\d+ +\d+ *$", done.stdout.replace(",", ""), re.M
        )
        counts = {name: (int(trips), int(keys)) for name, trips, keys in rows}
        found.append((counts, set((root / "marks").read_text().split())))
    return found


def test_a_slow_keygen_costs_key_pairs_and_no_round_trips(runs):
    counts = runs[0][0]
    assert counts["quick"][0] == counts["slow-keys"][0] == 4000
    assert 10 <= counts["slow-keys"][1] <= 51 < counts["quick"][1]


def test_a_slow_scheme_gets_what_fits(runs):
    assert 10 <= runs[0][0]["slow"][0] <= 50


def test_a_pass_is_remembered_only_where_the_binary_decides_it(runs):
    assert runs[0][1] == set(BODIES)
    assert runs[1][1] == {"own-randomness", "shared"}
    assert runs[1][0]["slow"] == runs[0][0]["slow"]


def test_more_time_repeats_the_round_trips_that_fell_short(runs):
    assert runs[2][1] == {"own-randomness", "shared", "slow"}


@pytest.mark.parametrize("text", ["soon", "-1", "nan", "inf"])
def test_a_wrong_allowance_is_refused(text, monkeypatch):
    monkeypatch.setenv("KEMBENCH_ROUND_TRIP_SECONDS", text)
    with pytest.raises(UsageError, match="such as 2"):
        seconds_allowed(quick=False, emulated=False)
