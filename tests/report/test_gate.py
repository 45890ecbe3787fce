"""The gate passes only what it has shown to be within the limit."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench.analysis.comparison import changes, gate
from kembench.model.noise import Cause, Noise
from report.synthetic import SCHEMES, Folder

FEW = {name: SCHEMES[name] for name in ("ml-kem-768", "saber")}


@pytest.fixture
def judge(cli, tmp_path):
    def run(edit, *options, both=lambda made: None):
        runs = Folder(FEW), Folder(FEW, seed=1)
        for made in runs:
            both(made)
        edit(runs[1])
        folders = [made.write(tmp_path / name) for made, name in zip(runs, "ab", strict=True)]
        status, said = cli("compare", *folders, *options, "--out", tmp_path / "out")
        return status, " ".join(said.split())

    return run


def drop(made):
    made.run.entries.remove(made.entry("saber"))
    made.summary = made.summary[~made.where("saber", made.summary["metric"])]


def mark(status):
    return lambda made: setattr(made.entry("saber"), "status", status)


def without(*metrics):
    return lambda made: setattr(made, "summary", made.summary[~made.where("saber", metrics)])


def noisy(factor, within):
    def edit(made):
        made.slow_down("saber", factor)
        made.make_noisy("saber", within=within)

    return edit


@pytest.mark.parametrize("on", ["time", "stack", "ram", "rom"])
@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda made: None, ""),
        (drop, "saber avx2 is in run A, and missing from run B"),
        (mark("unsupported"), "saber avx2 is in run A, and unsupported in run B"),
        (mark("interrupted"), "saber avx2 is now interrupted"),
    ],
)
def test_a_row_that_the_later_run_lacks_fails(judge, on, edit, words):
    status, said = judge(edit, "--fail-above", "3%", "--on", on)
    assert status == bool(words)
    assert (words or "The gate passes.") in said


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (noisy(2, 0.1), "fails. B: saber avx2 total +100"),
        (noisy(1.2, 0.05), "fails. B: saber avx2 total +20"),
        (noisy(1, 0.1), "is inconclusive"),
        (noisy(2, 3), "too noisy for an interval"),
        (without("time", "total_time"), "saber avx2 total is no longer timed"),
    ],
)
def test_a_noisy_or_missing_time_never_passes_unseen(judge, edit, words):
    status, said = judge(edit, "--fail-above", "3%")
    assert status == 1
    assert words in said


def test_a_noisy_time_passes_if_its_whole_interval_does(judge):
    assert judge(noisy(1, 0.01), "--fail-above", "3%")[0] == 0

    def disturbed(made):
        made.make_noisy("saber", within=0.01)
        made.entry("saber").noise["keygen"] = Noise(cause=Cause.DISTURBED, evidence="often")

    assert judge(lambda made: None, "--fail-above", "3%", both=disturbed)[0] == 1


def test_ram_is_stack_heap_and_static_data_together(judge):
    def grown(bss, ram=0):
        def edit(made):
            made.summary.loc[made.where("saber", ["bss", "bss_with_common"]), "value"] += bss
            made.summary.loc[made.where("saber", ["ram"]), "value"] += ram

        return edit

    status, said = judge(grown(1 << 20), "--on", "ram")
    assert status == 1
    assert "saber avx2 RAM (keygen) from" in said
    assert judge(grown(1000, -1000), "--on", "ram")[0] == 0


def test_a_value_that_both_runs_withhold_is_not_judged(judge):
    status, said = judge(lambda made: None, "--on", "ram", both=without("ram"))
    assert status == 1
    assert "It cannot judge saber avx2 (RAM is withheld" in said


def test_an_older_run_is_compared_by_its_mean_too(judge):
    def varying(made):
        made.add("saber", "encaps", "input_dependent", 1, "flag")
        mean = made.where("saber", ["time_mean"]) & (made.summary["operation"] == "encaps")
        made.summary.loc[mean, ["value", "low", "high"]] = 90_000, 89_800, 90_200

    def by_mean(made):
        made.run.timing.mean_if_input_dependent = True
        times = made.where("saber", ["time", "total_time"])
        changed = times & made.summary["operation"].isin(["encaps", ""])
        made.summary.loc[changed, ["value", "low", "high"]] += 90_000 - 0.35 * 170_000

    assert judge(by_mean, "--fail-above", "3%", both=varying)[0] == 0


@given(st.floats(0.5, 3), st.floats(0.001, 0.6), st.floats(0, 0.5))
def test_no_interval_that_reaches_past_the_limit_passes(tmp_path_factory, factor, within, limit):
    root, runs = tmp_path_factory.mktemp("gate"), [Folder({"saber": FEW["saber"]}) for _ in "ab"]
    noisy(factor, within)(runs[1])
    folders = [str(made.write(root / name)) for made, name in zip(runs, "ab", strict=True)]
    result = gate.apply(changes.compare(folders)[0], limit)
    if factor * (1 + within) > 1 + limit:
        assert not result.passes
    if factor * (1 - within) > (1 + limit) * 1.01:
        assert result.failures
