"""How --target finds its target."""

import sys
from contextlib import closing
from fnmatch import fnmatch
from types import SimpleNamespace

import pytest

from kembench import targets
from kembench.targets import conditions
from kembench.targets.connect import connect
from kembench.util.errors import UsageError

BOARD = """
from kembench.targets.local import Local

class Board(Local):
    def __init__(self, address):
        super().__init__()
        self.machine.target = address

TARGETS = {"board://PORT": Board}
"""


def test_a_new_target_takes_one_new_module(tmp_path, monkeypatch):
    (tmp_path / "board.py").write_text(BOARD)
    monkeypatch.setattr(targets, "__path__", [*targets.__path__, str(tmp_path)])
    with closing(connect("board://usb1")) as target:
        assert target.machine.target == "board://usb1"
    with pytest.raises(UsageError, match=r"Use one of: .*board://PORT"):
        connect("board")
    del sys.modules["kembench.targets.board"]


@pytest.mark.parametrize("name", ["", "ssh", "local://", "locale", "arm-linux://pi"])
def test_a_near_miss_is_refused_with_the_choices(name):
    with pytest.raises(UsageError, match=r"Unknown target .* local, aarch64-linux, arm-linux, ssh"):
        connect(name)


def test_a_ryzens_temperature_is_read_from_its_own_monitor():
    files = {"0/name": "nvme", "0/temp1_input": "80000", "1/name": "k10temp\n"}
    files |= {"1/temp1_input": "61250\n", "1/temp3_input": "55000", "1/temp1_crit": "95000"}
    files = {f"/sys/class/hwmon/hwmon{name}": text for name, text in files.items()}

    def read(*patterns):
        return {x: text for x, text in files.items() if any(fnmatch(x, p) for p in patterns)}

    ryzen = SimpleNamespace(read=read, machine=SimpleNamespace(core=0))
    assert conditions.of_linux(ryzen) == {"temperature": "61.2 °C"}
