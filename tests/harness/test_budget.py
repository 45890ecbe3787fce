"""The scheduler, on a simulated clock."""

import random
from contextlib import nullcontext
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kembench import measure
from kembench.measure.options import TimingOptions
from kembench.measure.rounds import Job, Repeated, Rounds
from kembench.measure.session import Session


@dataclass(eq=False)
class Value(Repeated):
    cost: float
    settles_after: int = -1
    needs: float = 0
    overrun: float = 1  # How much longer a turn takes than was foreseen.
    hangs: bool = False
    turns: int = 0

    turn_seconds = property(lambda self: self.cost)
    seconds_needed = property(lambda self: self.needs)


def spend(*values, budget=None, options=None):
    """Returns the seconds that the rounds took."""
    now = [0.0]

    class Simulated(Job):
        def take(self, due):
            (value,) = due
            now[0] += value.cost * value.overrun
            value.turns += 1
            value.settled, self.benchmark.ok = value.turns == value.settles_after, not value.hangs

    jobs = [Simulated(SimpleNamespace(ok=True, attempt=nullcontext), [each]) for each in values]
    Rounds(jobs, options or TimingOptions(), budget, lambda: now[0]).run("", random.Random(1))
    return now[0]


@pytest.mark.parametrize(
    ("rows", "quick", "seconds"), [(1, False, 20), (100, False, 45), (1, True, 3), (100, True, 18)]
)
def test_the_default_is_a_number_of_rounds_with_a_least_time(rows, quick, seconds):
    values = [Value(0.01) for _ in range(rows)]
    assert spend(*values, options=TimingOptions(quick=quick)) == pytest.approx(seconds, abs=0.02)


@pytest.mark.parametrize("overrun", [1, 3])
def test_by_default_slow_and_quick_values_both_get_enough_turns(overrun):
    slow, quick = Value(5, overrun=overrun), Value(0.01)
    spend(slow, quick)
    assert slow.turns in (15, 16)
    assert quick.turns >= 42


def test_slow_values_get_at_most_half_of_a_given_budget():
    slow, quick = Value(5), Value(0.01)
    assert 40 <= spend(slow, quick, budget=40) < 45.1
    assert slow.turns in (4, 5)
    assert quick.turns >= 1990


def test_time_that_quick_values_leave_goes_to_slow_ones():
    slow, quick = Value(5), Value(0.01, settles_after=16)
    spend(slow, quick, budget=40)
    assert (slow.turns, quick.turns) == (8, 16)


def test_rounds_end_once_all_is_settled():
    assert spend(Value(1, settles_after=3), Value(0.01, settles_after=20)) == pytest.approx(3.2)


def test_what_the_budget_cannot_settle_waits_for_what_it_can():
    near, hopeless = Value(0.01, settles_after=500, needs=1), Value(0.01, needs=1000)
    assert spend(near, hopeless, budget=8) == pytest.approx(8, abs=0.02)
    assert (near.turns, hopeless.turns) == (500, pytest.approx(300, abs=2))


def test_even_no_time_gives_an_interval():
    values = Value(5), Value(0.01)
    spend(*values, budget=0)
    assert [value.turns for value in values] == [2, 2]


def test_a_process_that_hung_takes_no_time_from_the_others():
    quick = Value(0.01)
    spend(Value(0.01, overrun=6000, hangs=True), quick, budget=10)
    assert quick.turns == pytest.approx(1000, abs=1)


@given(st.lists(st.floats(0.01, 3), min_size=1, max_size=6), st.floats(0.1, 20))
def test_a_given_budget_is_overrun_only_by_the_last_turn_or_the_first_two(costs, budget):
    seconds = spend(*map(Value, costs), budget=budget)
    assert budget <= seconds + 1e-9
    assert seconds <= max(budget + max(costs), 2 * sum(costs)) + 1e-9


@pytest.mark.parametrize("used", [1, 0.5, 1.5])
def test_all_measurements_share_one_budget(monkeypatch, used):
    """Each takes the part `used` of its share. What it leaves goes to the later ones."""
    now, limits = [0.0], []
    monkeypatch.setattr("kembench.measure.session.time.monotonic", lambda: now[0])
    chosen = measure.choose(["time,cold,throughput,functions,energy,profile"])
    session = Session(None, None, TimingOptions(budget=17))
    for index in range(len(chosen)):
        session.to_come = chosen[index:]
        with session.spending() as limit:
            limits.append(limit)
            now[0] += limit * (used if session.to_come[1:] else 1)
    assert now[0] == pytest.approx(17) or (used > 1 and limits[-1] == 0)
    assert used != 1 or limits == pytest.approx([5, 2, 2, 5, 2, 1])
