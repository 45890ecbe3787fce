"""Finding and remembering the probe ratio of an undisturbed core."""

import numpy as np
import pytest

from kembench.measure.time.calibration import Calibration, Load, find_ratio
from kembench.model.machine import Machine
from simulated import RATIO, Core, constant

GUEST = Machine(cpu="test", architecture="x86_64", system="Linux", virtual=True, core=1)


def probes(**conditions):
    core = Core(constant(1), **conditions)
    return np.concatenate([core.run([core.new_input() for _ in range(3)]) for _ in range(200)])


@pytest.mark.parametrize("busy", [0, 0.3, 0.7])
def test_the_ratio_is_found_through_noise(busy):
    assert find_ratio(probes(busy=busy)) == pytest.approx(RATIO, rel=0.002)


def test_a_core_that_is_always_shared_gives_no_ratio():
    assert find_ratio(probes(busy=1)) is None


class TestCalibration:
    @pytest.fixture(autouse=True)
    def own_folder(self, tmp_path, monkeypatch):
        monkeypatch.setenv("KEMBENCH_BUILD_DIR", str(tmp_path))

    def run(self, ratio, machine=GUEST, forget=False, **load):
        calibration = Calibration(machine, forget=forget)
        calibration.update(probes(ratio=ratio), Load(**load))
        calibration.save()
        return calibration.ratio and round(calibration.ratio, 2)

    def test_a_lower_ratio_replaces_the_remembered_at_once(self):
        assert [self.run(0.30), self.run(0.25), self.run(0.30)] == [0.30, 0.25, 0.25]

    def test_one_never_seen_again_is_forgotten(self):
        assert [self.run(ratio) for ratio in (0.20, 0.25, 0.25, 0.25)] == [0.20, 0.20, 0.20, 0.25]

    def test_on_idle_hardware_it_is_forgotten_at_once(self):
        metal = GUEST.model_copy(update={"virtual": False})
        assert [self.run(0.20, metal), self.run(0.25, metal)] == [0.20, 0.25]

    def test_it_is_not_forgotten_under_load(self):
        self.run(0.25)
        assert {self.run(0.30, others_busy=True) for _ in range(5)} == {0.25}

    def test_recalibrate_forgets_it(self):
        assert [self.run(0.20), self.run(0.25, forget=True)] == [0.20, 0.25]

    def test_a_steadily_shared_core_is_not_taken_for_a_free_one(self):
        assert self.run(0.50) is None
        assert self.run(0.30, sibling_busy=True) is None

    def test_a_narrow_core_without_smt_is_believed(self):
        pi = Machine(cpu="Cortex-A72", architecture="aarch64", system="Linux")
        assert self.run(0.50, pi) == 0.50

    @pytest.mark.parametrize("text", ["", "{", '{"ratio": 0.001}', '{"ratio": "NaN"}'])
    def test_a_damaged_file_is_replaced(self, text):
        self.run(0.20)
        Calibration(GUEST).path.write_text(text)
        assert self.run(0.25) == 0.25
