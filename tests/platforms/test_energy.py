"""Energy, on a prepared sysfs whose counters move by a known law as the real runner works."""

import json
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench import api, pipeline
from kembench.measure.energy import meters, trials
from kembench.measure.energy.meters import BATTERY, POWERCAP, EnergyUsed
from kembench.runner import matrix
from kembench.targets.local import Local

COST = {"keygen": 300, "encaps": 500, "decaps": 700}  # Microjoules a call.
IDLE_WATTS, START_UP, RANGE = 7, 40_000, 262_143_328_850
PACKAGE = f"{POWERCAP}/intel-rapl:0"
RAPL = {
    f"{POWERCAP}/intel-rapl:{zone}/{file}": text
    for zone, name in {"0": "package-0", "0:0": "core", "1": "psys"}.items()
    for file, text in {"name": name, "max_energy_range_uj": RANGE, "energy_uj": 5}.items()
}
PHONE = {
    f"{BATTERY}/status": "Discharging",
    f"{BATTERY}/charge_counter": 3_000_000,
    f"{BATTERY}/voltage_now": 4_000_000,
}


class Prepared(Local):
    def __init__(self, root, spend):
        self.root, self.spend = root, spend
        super().__init__()

    def read(self, *patterns):
        if not patterns[0].startswith((POWERCAP, BATTERY)):
            return super().read(*patterns)
        found = super().read(*(f"{self.root}{pattern}" for pattern in patterns))
        return {path.removeprefix(str(self.root)): text for path, text in found.items()}

    def run(self, command, *limits):
        outcome = super().run(command, *limits)
        if command[1] == "loop":
            answer = json.loads(outcome.stdout.splitlines()[0])
            options = dict(word.split("=", 1) for word in command[2:])
            work = answer["calls"] * COST[options["operation"]]
            self.spend(START_UP + IDLE_WATTS * answer["ns"] // 1000 + work)
        return outcome


@pytest.fixture
def prepared(tmp_path):
    target = Prepared(tmp_path, lambda _: None)
    yield target
    target.close()


@pytest.fixture
def measured(prepared, tmp_path, monkeypatch):
    def run():
        monkeypatch.setattr(matrix, "connect", lambda _: prepared)
        request = api.request(
            kem="lightsaber", impl="clean", measure="energy", quick=True, budget=2
        )
        ending = pipeline.run(request, tmp_path / "out", ["test"])
        rows = pd.read_csv(ending.folder / "summary.csv").query("metric == 'energy'")
        notes = " ".join(json.loads((ending.folder / "run.json").read_text())["notes"])
        return SimpleNamespace(rows=rows.set_index("operation"), notes=notes)

    return run


def test_idle_draw_and_start_up_are_subtracted_across_a_wrap(prepared, measured, tree):
    def spend(microjoules):
        total.append(total[-1] + microjoules)
        tree({name: total[-1] % RANGE for name in RAPL if name.endswith("energy_uj")})

    total = [RANGE - 3_000_000]
    tree(RAPL)
    prepared.spend = spend
    rows = measured().rows
    assert total[-1] > RANGE
    assert rows.value.to_dict() == pytest.approx(COST, rel=0.1)
    assert set(rows.unit) == {"uJ"}


def test_a_counter_that_stands_still_gives_no_value(measured, tree):
    tree(RAPL)
    run = measured()
    assert run.rows.value.isna().all() and list(run.rows.status) == ["unsupported"] * 3
    assert "stands still" in run.notes


def test_charge_becomes_energy(prepared, tree):
    tree(PHONE)
    meter = meters.find(prepared)
    before = meter.read()
    tree({f"{BATTERY}/charge_counter": 2_999_000, f"{BATTERY}/voltage_now": 3_800_000})
    assert meter.used(before, meter.read()).microjoules == pytest.approx(3.6 * 3.9 * 1e6)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "neither RAPL nor"),
        ({name: text for name, text in RAPL.items() if Path(name).stem != "energy_uj"}, "root"),
        (RAPL | {f"{PACKAGE}/max_energy_range_uj": 0}, "cannot be read"),
        (PHONE | {f"{BATTERY}/status": "Charging"}, "Unplug"),
        (PHONE | {f"{BATTERY}/charge_counter": ""}, "charge_counter"),
    ],
)
def test_it_says_why_there_is_no_meter(prepared, tree, files, said):
    tree(files)
    with pytest.raises(meters.NoMeter, match=said):
        meters.find(prepared)


@given(start=st.integers(0, RANGE - 1), spent=st.integers(0, RANGE - 1))
def test_any_wrap_is_undone(start, spent):
    sysfs = SimpleNamespace(read=lambda name: {name: str(RANGE)})
    before, after = ({f"{PACKAGE}/energy_uj": value % RANGE} for value in (start, start + spent))
    assert meters.Rapl(sysfs, [PACKAGE]).used(before, after).microjoules == spent


def judged(*pairs):
    windows = [
        [trials.EnergyWindow(EnergyUsed(counts, 1), 10**9, 100) for counts in pair]
        for pair in pairs
    ]
    return trials.quantity("keygen", [trials.WindowPair(*pair) for pair in windows])


def test_only_a_steady_and_fine_counter_is_ok():
    steady = judged((20_001, 10_000), (20_011, 10_000), (19_991, 10_000))
    assert (steady.status, steady.value) == ("ok", pytest.approx(100.01))
    assert steady.high - steady.value == pytest.approx(4.303 * 0.1 / 3**0.5, rel=1e-3)
    assert judged((20_001, 10_000), (21_000, 10_000), (19_000, 10_000)).status == "noisy"
    assert judged(*[(7000, 2000)] * 3).status == "noisy"  # Steps of 1000.
    assert judged((10_001, 10_000), (9_000, 10_000), (11_000, 10_000)) is None


def test_a_counter_in_another_unit_is_refused(prepared):
    window = trials.EnergyWindow(EnergyUsed(10, 14_400), 20 * 10**9, 1)  # mAh, taken for µAh.
    with pytest.raises(meters.NoMeter, match="other unit"):
        trials.check_credible(meters.Battery(prepared), [trials.WindowPair(window, window)])
