"""The inputs of timed calls: their keys, their seeds, and the signatures that are made for them."""

import itertools
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from kembench.model.primitive import LOADED_FORMS, find_operation
from kembench.runner.benchmark import Benchmark

_FIRST_KEYS = 128  # Enough for every call of one process to have its own.
_LEAST_KEYS = 4
_MOST_KEYS = 4096  # As in bench/timing/keys.h.
_KEYGEN_NS = 60_000_000  # To spend on making keys, each time that more are needed.
_WARM_UP_INPUTS = 4
_SLOW_PREPARATION_NS = 2_000_000
_MOST_SAVED_MESSAGE = 1 << 16  # Bytes. Longer messages would fill the target's disk.
MOST_INPUTS = 2048  # Of one operation in one process.
_MESSAGE_BYTES_IN_A_PROCESS = 8 << 20  # For each operation. A call may hold three copies.
_LONG_MESSAGE = 1 << 20


class Input(NamedTuple):
    number: int  # Seeds its random bytes.
    key: int

    def __str__(self) -> str:
        return f"{self.number}:{self.key}"


@dataclass
class _Stock:
    """What has been dealt out. The implementations of one signature may share it."""

    numbers: "itertools.count[int]" = field(default_factory=itertools.count)
    key_count: int = 0
    next_key: int = 0
    warm_up: list[Input] = field(default_factory=list)  # Empty if each process has its own.
    saved: dict[str, list[Input]] = field(default_factory=lambda: defaultdict(list))


class InputSource:
    """Deals out new inputs for one implementation. Their keys are made once and kept in a file."""

    def __init__(self, benchmark: Benchmark, generator: random.Random) -> None:
        self.benchmark, self.runner = benchmark, benchmark.runner
        self._random, self._stock = generator, _Stock()
        self.options = {"store": f"{benchmark.runner.path}.keys"}
        self.options["input_seed"] = str(generator.getrandbits(63))
        self.preparation: dict[str, float] = {}  # Nanoseconds to make an input, where that counts.
        self.saved: list[str] = []  # The operations whose inputs are made only once.
        self._dealt: Counter[str] = Counter()
        self._unmade: dict[str, list[Input]] = defaultdict(list)
        self._message_bytes = self.runner.options.get("message_bytes", 0)
        fitting = _MESSAGE_BYTES_IN_A_PROCESS // max(1, self._message_bytes)
        self.most_inputs = max(2, min(MOST_INPUTS, fitting))
        self.is_large = self._message_bytes > _LONG_MESSAGE  # Each operation then gets a process.

    def _save(self, operation: str) -> None:
        self.saved = list({*self.saved, operation})
        self.options[f"{operation}_saved"] = "1"
        self._stock.warm_up = self.warm_up()

    def learn(self, nanoseconds: dict[str, float]) -> None:
        """Take note of how long each operation takes. If inputs are slow to make, as signatures
        may be, each is made only once, and all processes warm up on the same ones. Checking a new
        key pair would need a signature too, so that is left to the processes before now."""
        for name in nanoseconds:
            operation = find_operation(name)
            self.preparation[name] = nanoseconds.get(operation.prepared_by, 0) if operation else 0
            if self.preparation[name] > _SLOW_PREPARATION_NS:
                self.options["keygen_checked"] = "0"
                # A loaded key lives in one process, so an input that has one cannot be saved.
                if self._message_bytes <= _MOST_SAVED_MESSAGE and name not in LOADED_FORMS:
                    self._save(name)

    def share(self, maker: "InputSource") -> None:
        """From now on, use the keys and saved inputs of an implementation that gives the same
        bytes, and makes them faster."""
        self._stock = maker._stock
        self.options |= {name: maker.options[name] for name in ("store", "input_seed")}
        for operation in self.saved:
            maker._save(operation)
            self.preparation[operation] = maker.preparation[operation]

    def warm_up(self) -> list[Input]:
        return self._stock.warm_up or [self.new() for _ in range(_WARM_UP_INPUTS)]

    def add_keys(self) -> None:
        """Double their number, as far as the time for it allows."""
        stock = self._stock
        if stock.key_count < _MOST_KEYS:
            answer = self.runner.ask(
                "keys",
                store=self.options["store"],
                seed=self._random.getrandbits(63),
                least=max(_LEAST_KEYS, stock.key_count + 1),
                most=min(_MOST_KEYS, max(_FIRST_KEYS, 2 * stock.key_count)),
                nanoseconds=_KEYGEN_NS,
            )
            stock.next_key, stock.key_count = stock.key_count, answer[0]["keys"]

    def new(self) -> Input:
        stock = self._stock
        if stock.key_count == 0:
            self.add_keys()
        key, stock.next_key = stock.next_key, (stock.next_key + 1) % stock.key_count
        return Input(next(stock.numbers), key)

    def new_for(self, operation: str) -> Input:
        """An input that is new to this implementation. Another may have saved it already."""
        if operation not in self.saved:
            return self.new()
        saved = self._stock.saved[operation]
        if self._dealt[operation] == len(saved):
            saved.append(self.new())
            self._unmade[operation].append(saved[-1])
        self._dealt[operation] += 1
        return saved[self._dealt[operation] - 1]

    def pop_unmade(self) -> dict[str, list[Input]]:
        """The saved inputs that were first dealt out since the last call, by operation."""
        unmade, self._unmade = self._unmade, defaultdict(list)
        return unmade
