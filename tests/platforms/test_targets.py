"""How --target finds its target."""

import sys
from contextlib import closing

import pytest

from kembench import targets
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
