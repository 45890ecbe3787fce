import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench.analysis.comparison.changes import Change, orders
from kembench.analysis.ranking import below
from kembench.model.noise import Cause, Noise
from kembench.model.run import Quantity, SourceInfo
from report.synthetic import HOSTILE, SCHEMES, Folder, hostile, table

SABER = ("saber", "avx2")


@pytest.fixture
def compare(cli, tmp_path):
    """Compares made-up runs and other sources, into tmp_path/out."""

    def command(*runs, gate=None):
        sources = [
            run.write(tmp_path / str(index)) if isinstance(run, Folder) else run
            for index, run in enumerate(runs)
        ]
        options = ["--fail-above", gate] if gate else []
        return cli("compare", *sources, *options, "--out", tmp_path / "out")

    return command


def rerun(seed, stray=0.01):
    """The same code again: each time strays, by default by more than its interval."""
    made = Folder()
    times = made.summary["metric"].isin(["time", "total_time"])
    strays = np.random.default_rng(seed).uniform(1 - stray, 1 + stray, (times.sum(), 1))
    made.summary.loc[times, ["value", "low", "high"]] *= strays
    return made


@pytest.mark.parametrize("seed", range(3))
def test_the_same_code_passes_and_five_percent_fails(compare, seed):
    said = compare(rerun(seed), rerun(seed + 100), gate="3%")[1]
    assert "None of 48 times differs significantly" in said
    assert "fails" not in said
    before, after = rerun(seed, 0.002), rerun(seed + 100, 0.002)
    before.run.timing.covers_other_runs = after.run.timing.covers_other_runs = True
    assert compare(before, after, gate="3%")[0] == 0
    after.slow_down("saber", 1.05)
    status, said = compare(before, after, gate="3%")
    assert status == 1
    assert "The gate at 3% fails. B: saber avx2" in said
    assert compare(before, after, gate="10")[0] == 0
    assert compare(after, before, gate="3%")[0] == 0


def test_ratios_intervals_and_changes_of_rank(compare, tmp_path):
    after = Folder()
    after.slow_down("saber", 0.5)
    status, said = compare(Folder(), after)
    assert status == 0
    assert "saber avx2 passes kindi-256-3-4-2 avx2" in said
    totals = table(tmp_path / "out", "totals-b")
    columns = ["B/A (ratio)", "verdict", "rank A", "rank B"]
    assert totals.loc[SABER, columns].tolist() == [0.5, "faster", 3, 2]
    spread = np.exp(np.sqrt(2 * 0.003**2 + 2 * 0.01**2))
    assert totals.loc[SABER, "B/A high"] == pytest.approx(0.5 * spread)
    assert set(totals.drop(SABER)["verdict"]) == {"same"}
    agreement = table(tmp_path / "out", "agreement-b").set_index(["group", "operation"])
    assert agreement.loc[("Vectorised", "total"), ["same", "opposite"]].tolist() == [7, 3]


@pytest.mark.parametrize("covered", [(True, True), (False, True)])
def test_only_intervals_that_lack_the_variation_between_runs_are_widened(
    compare, tmp_path, covered
):
    runs = Folder(), Folder()
    for run, covers in zip(runs, covered, strict=True):
        run.run.timing.covers_other_runs = covers
    compare(*runs)
    spread = np.exp(np.sqrt(2 * 0.003**2 + covered.count(False) * 0.01**2))
    assert table(tmp_path / "out", "totals-b").loc[SABER, "B/A high"] == pytest.approx(spread)
    method = (tmp_path / "out" / "compare.md").read_text()
    assert ("The intervals of A do not allow" in method) == (False in covered)


def test_runs_are_labelled_by_the_code_that_changed(compare, tmp_path):
    before, after = Folder(), Folder()
    before.entry("saber").source = SourceInfo(sha256="a" * 64, commit="c" * 40)
    after.entry("saber").source = SourceInfo(sha256="b" * 64, commit="c" * 40, modified=True)
    for made, version in ((before, "3.0.1"), (after, "3.5.0")):
        made.entry("ml-kem-768").libraries = {"libcrypto": version}
        made.entry("ml-kem-1024").libraries = {"libz": "1.3"}
    said = compare(before, after)[1]
    assert "ml-kem-768 (libcrypto 3.0.1 in A; libcrypto 3.5.0 in B)" in said
    assert f"content {'b' * 12}, git commit {'c' * 12} modified in B" in said
    assert "Same added code and libraries: ml-kem-1024." in said
    caption = (tmp_path / "out" / "tables" / "totals-b.tex").read_text()
    assert caption.index("a" * 12) < caption.index("B: Test CPU") < caption.index("b" * 12)


def test_marks_and_notes_of_either_run_are_kept(compare, tmp_path):
    after = Folder()
    after.add("saber", "keygen", "input_dependent", 1, "flag")
    after.run.schemes["saber"].category_note = "In one model only."
    after.entry("saber").kind = "unknown"
    after.make_noisy("ml-kem-768")
    after.entry("ml-kem-768").noise = {"keygen": Noise(cause=Cause.FEW_PROCESSES, evidence="3")}
    said = compare(Folder(), after)[1]
    saber = table(tmp_path / "out", "totals-b").loc[SABER]
    assert saber[["group", "B notes"]].tolist() == ["Category 3, unknown kind", "input-dependent"]
    assert "In one model only." in said
    assert "ml-kem-768 avx2 keygen in the later run: The budget allowed too few" in said


def test_the_gate_reads_semicolons_and_names_a_summary_that_it_cannot_read(compare, tmp_path):
    after = Folder()
    after.slow_down("saber", 1.1)
    path = after.write(tmp_path / "after") / "summary.csv"
    after.summary.to_csv(path, sep=";", decimal=",", index=False)
    assert "fails. B: saber avx2" in compare(Folder(), path, gate="3%")[1]
    after.summary.to_csv(path, encoding="utf-16", index=False)
    said = compare(Folder(), path, gate="3%")[1]
    assert "save it as CSV UTF-8" in said
    assert "--measure time" not in said


TIMES = st.builds(
    lambda value, spread, unit, status: Quantity(
        "", "time", value, unit, status, value - spread, value + spread
    ),
    st.integers(10, 30),
    st.integers(0, 9),
    st.sampled_from(["cycles", "ns"]),
    st.sampled_from(["ok", "noisy"]),
)


@given(st.lists(st.tuples(TIMES, TIMES), max_size=6))
def test_orders_agree_with_a_comparison_of_each_pair(times):
    def order(one, other):
        return below(one, other) - below(other, one)

    expected = [
        [order(first, a) * order(second, b) for a, b in times[index + 1 :]]
        for index, (first, second) in enumerate(times)
    ]
    assert [list(signs) for signs in orders([Change(None, "", *at) for at in times])] == expected


def test_significance_is_corrected_for_the_number_of_comparisons(compare, tmp_path):
    verdicts = []
    for schemes in ({"saber": SCHEMES["saber"]}, SCHEMES):
        after = Folder(schemes)
        after.slow_down("saber", 1.023)
        compare(Folder(schemes), after)
        verdicts.append(table(tmp_path / "out", "totals-b").loc[SABER, "verdict"])
    assert verdicts == ["slower", "same"]


@pytest.mark.parametrize(("slowdown", "verdict"), [(1.6, "is inconclusive"), (3, "fails")])
def test_a_noisy_time_is_a_failure_only_if_its_whole_interval_is(compare, slowdown, verdict):
    after = Folder()
    after.slow_down("saber", slowdown)
    after.make_noisy("saber", within=0.5)
    status, said = compare(Folder(), after, gate="3%")
    assert status == 1
    assert f"The gate at 3% {verdict}" in said


def test_a_new_failure_trips_the_gate(compare):
    after = Folder()
    after.entry("saber").status = "kat-failed"
    status, said = compare(Folder(), after, gate="3%")
    assert status == 1
    assert "saber avx2 is now kat-failed" in said


@pytest.mark.parametrize("units", [("cycles", "est-cycles"), ("ticks", "ticks")])
def test_unlike_units_fall_back_to_wall_time(compare, tmp_path, units):
    before, after = (Folder(unit=unit) for unit in units)
    after.run.timing.ticks_per_ns = 0.054
    after.summary.loc[after.where("saber", ["total_wall"]), ["value", "low", "high"]] *= 4
    assert "wall time is compared instead" in compare(before, after)[1]
    totals = table(tmp_path / "out", "totals-b")
    assert totals.loc[SABER, ["A (ms)", "B/A (ratio)"]].tolist() == [0.085, 4]


def test_other_compilers_and_architectures_are_paired(compare, tmp_path):
    arm = Folder(builds=["clang-O2"])
    arm.summary["implementation"] = arm.summary["implementation"].replace("avx2", "aarch64")
    for entry in arm.run.entries:
        entry.implementation = entry.implementation.replace("avx2", "aarch64")
    arm.slow_down("saber", 2)
    assert compare(Folder(), arm, Folder(builds=["gcc-O3", "gcc-Os"]))[0] == 0
    assert table(tmp_path / "out", "totals-b").loc[("saber", "avx2/aarch64"), "B/A (ratio)"] == 1
    assert len(table(tmp_path / "out", "totals-c")) == 10
    assert table(tmp_path / "out", "overview").loc[SABER, "C ratio"] == 1


def test_changes_of_size_are_listed(compare, tmp_path):
    after = Folder()
    after.summary.loc[after.where("saber", ["ram"]), "value"] *= 2
    compare(Folder(), after)
    changed = table(tmp_path / "out", "space-b")
    assert changed[["what", "B/A (ratio)"]].to_dict("index") == {
        SABER: {"what": "RAM", "B/A (ratio)": 2}
    }


def test_beside_the_kindi_specification(compare, tmp_path):
    status, said = compare(Folder(), "published:kindi")
    assert status == 0
    assert "no ratio is given" in said
    assert "Kendall's tau 1.00" in said
    totals = table(tmp_path / "out", "totals-b")
    assert totals.loc[("kindi-256-3-4-2", "avx2"), "B (cycles)"] == 68_319 + 93_652 + 113_653
    assert "B/A (ratio)" not in totals
    assert "El Bansarkhani" in (tmp_path / "out" / "tables" / "totals-b.tex").read_text()


def test_beside_kpqclean(compare):
    made = Folder({"ntruplus768": ("NTRU+", 1, 1e5, 1152, 1152)}, unit="cycles")
    made.run.schemes["ntruplus768"].version = "final"
    status, said = compare(made, "published:kpqclean")
    assert status == 0
    assert "Table 25 is labelled Intel" in said
    assert "Version of NTRU+: final in A, KpqC round 2 in B" in said


def test_the_raspberry_pi_paper_against_itself(compare, tmp_path):
    compare("published:raspberry-pi/xeon", "published:raspberry-pi/pi4")
    ratios = table(tmp_path / "out", "operations-b")
    keygen = ratios[ratios["group"].str.endswith("keygen")]["B/A (ratio)"].xs("clean", level="impl")
    # The paper's own Table 23.
    assert keygen[["mceliece348864", "mceliece6688128"]].round(2).tolist() == [2.00, 11.51]


def test_a_users_csv_is_matched_by_any_spelling(compare, tmp_path):
    path = tmp_path / "paper.csv"
    path.write_text(
        "Scheme;Impl.;KeyGen (µs);Encaps (µs);Decaps (µs)\n"
        "ML KEM 768;ref;100;150,5;149,5\nSabre;ref;1;2;3\n"
    )
    _, said = compare(Folder(), path)
    assert table(tmp_path / "out", "totals-b").loc[("ml-kem-768", "clean/ref"), "B/A (ratio)"] == 2
    assert "Sabre (is it saber?)" in said


def test_a_long_csv_is_cut_short_only_in_the_terminal(compare, tmp_path, monkeypatch):
    monkeypatch.setattr("kembench.report.formats.terminal._MOST_LINES", 5)
    monkeypatch.setattr("kembench.analysis.published.spreadsheet.MAX_ROWS", 60)
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path, sign in zip(paths, (1, -1), strict=True):
        rows = "".join(f"s{i},3,{1000 + sign * i},note {i}\n" for i in range(60))
        path.write_text(f"scheme,category,total (cycles),note\n{rows}")
    said = compare(*paths)[1]
    assert "The other 55 rows are in tables/totals-b.md" in said
    assert "80 more notes" in said
    assert "in the opposite: 1770 (Kendall's tau -1.00)" in said
    assert "s4 unstated passes s0 unstated and 1766 more" in said
    assert table(tmp_path / "out", "totals-b").loc[("s0", "unstated"), "rank B"] == 60


def test_hostile_names_stay_text(compare, tmp_path):
    status, said = compare(hostile(), hostile())
    assert status == 0
    assert "\x1b" not in said
    assert HOSTILE[0] not in (tmp_path / "out" / "compare.html").read_text()


@pytest.mark.parametrize(
    ("others", "gate", "message"),
    [
        ([], None, "Name something to compare"),
        (["published:nist"], None, "There are published:kindi"),
        (["published:kindi/m2"], None, "published:kindi/skylake"),
        (["published:kpqclean"], None, "no scheme, implementation and build in common"),
        (["absent.csv"], None, "absent.csv cannot be read"),
        (["published:kindi"], "3%", "needs results folders"),
        (["published:kindi"], "0.03", "could be 0.03% or 3%"),
        (["published:kindi"], "lots", "not a percentage"),
    ],
)
def test_bad_usage(compare, others, gate, message):
    status, said = compare(Folder(), *others, gate=gate)
    assert status == 2
    assert message in said


def test_a_run_is_never_written_over(cli, tmp_path, monkeypatch):
    run = Folder().write(tmp_path / "run")
    assert cli("compare", run, run, "--out", run)[0] == 2
    monkeypatch.chdir(tmp_path)
    assert [cli("compare", run, run)[0] for _ in range(2)] == [0, 0]
    assert len(list(tmp_path.glob("results/compare-*/compare.md"))) == 2
