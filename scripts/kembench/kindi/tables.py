"""Writes each back end's `ntt_tables.h`. Run `python -m kembench.kindi.tables` after a change.

Every NTT factors x^n + 1 along the same binary tree. Node 1 is x^n + 1. Node k is x^(2h) - r^2,
where r is called its root, and splits into node 2k, x^h - r, and node 2k + 1, x^h + r. "Level b"
is the level whose butterflies join coefficients with indices that differ in bit b.
"""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from kembench.kindi import SOURCE

WIDE_PRIME = 67126273
"""The least prime above 2^26 that is 1 mod 1024. The clean and aarch64 back ends use it."""

NARROW_PRIMES = (7681, 10753)
"""The two least primes that are 1 mod 512. The avx2 back end uses them."""

DEGREES = (256, 512)

Initialiser: TypeAlias = "int | str | Sequence[Initialiser]"


def centred(value: int, modulus: int) -> int:
    return (value + modulus // 2) % modulus - modulus // 2


def rounded(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


@cache
def roots(prime: int, nodes: int) -> tuple[int, ...]:
    """The roots of nodes 1 to `nodes` - 1, after a 1 in place of node 0."""
    non_residue = next(g for g in range(2, prime) if pow(g, (prime - 1) // 2, prime) != 1)
    primitive = pow(non_residue, (prime - 1) // (2 * nodes), prime)
    width = nodes.bit_length() - 1
    return tuple(pow(primitive, int(f"{k:0{width}b}"[::-1], 2), prime) for k in range(nodes))


def root(prime: int, n: int, bit: int, index: int) -> int:
    """The twiddle factor of coefficient `index`'s butterfly in level `bit`."""
    return roots(prime, 512 if prime == WIDE_PRIME else 256)[(n + index) >> (bit + 1)]


def _braces(value: Initialiser) -> str:
    if isinstance(value, int | str):
        return str(value)
    return "{" + ", ".join(_braces(item) for item in value) + "}"


def _define(declaration: str, value: Initialiser) -> str:
    text = f"static const {declaration} = {_braces(value)};"
    return textwrap.fill(text, 100, subsequent_indent="    ", break_on_hyphens=False)


def _header(preamble: str, for_degree: Callable[[int], Iterable[str]]) -> str:
    lines = [
        "/* Written by `python -m kembench.kindi.tables`. Do not edit. */",
        "#ifndef KINDI_NTT_TABLES_H\n#define KINDI_NTT_TABLES_H\n",
        '#include <stdint.h>\n\n#include "params.h"\n',
        "/* clang-format off */",
        textwrap.dedent(preamble).strip("\n"),
    ]
    for n in DEGREES:
        lines += [f"\n#if KINDI_N == {n}", *for_degree(n), "#endif"]
    return "\n".join([*lines, "/* clang-format on */\n\n#endif\n"])


def _clean() -> str:
    prime = WIDE_PRIME
    tree = roots(prime, 512)

    def fraction(z: int) -> str:
        return f"0x{rounded((z % prime) << 64, prime):016X}U"

    def node(k: int) -> Initialiser:
        own, left, right = tree[k], tree[2 * k], tree[2 * k + 1]
        return [fraction(z) for z in (own, left, right, left * own, -right * own)]

    def for_degree(n: int) -> Iterable[str]:
        scale = -(1 << 64) * pow(n, -1, prime)
        yield f"#define NTT_SCALE {fraction(scale)} /* -2^64 / n */"
        if n == 512:
            yield f"#define NTT_FIRST_ROOT {fraction(tree[1])}"
            yield f"#define NTT_SCALED_ROOT {fraction(scale * tree[1])} /* NTT_SCALE * that root */"
        levels = (n // 256, n // 64, n // 16, n // 4)
        nodes = [node(k) for count in levels for k in range(count, 2 * count)]
        yield _define(f"ntt_node ntt_nodes[{len(nodes)}]", nodes)

    preamble = f"""
        #define NTT_PRIME {prime}
        #define NTT_PRIME_INVERSE 0x{pow(prime, -1, 1 << 64):016X}U /* mod 2^64 */

        /* Below, a constant z is stored as 2^64 * z / P, rounded. */
        #define NTT_ONE {fraction(1)}

        /* The roots of a node and of its children, and each child's times the node's. */
        typedef struct {{
            uint64_t root, left, right, left_root, minus_right_root;
        }} ntt_node;
    """
    return _header(preamble, for_degree)


@dataclass(frozen=True)
class _Avx2Tables:
    """The avx2 tables for one prime and degree."""

    prime: int
    n: int

    def montgomery(self, z: int) -> tuple[int, int]:
        value = centred(z << 16, self.prime)
        return value, centred(value * pow(self.prime, -1, 1 << 16), 1 << 16)

    def constant(self, z: int) -> Initialiser:
        return [centred((half & 0xFFFF) * 0x10001, 1 << 32) for half in self.montgomery(z)]

    def lanes(self, pair: int, bit: int, power: int) -> Initialiser:
        # Which of the 32 coefficients each 32-bit element of the first vector starts with, after
        # swap_halves (level 3), one zip (level 2) or two (level 1).
        starts = {3: (0, 2, 4, 6), 2: (0, 8, 2, 10), 1: (0, 4, 8, 12)}[bit]
        indices = [32 * pair + half + i for half in (0, 16) for i in starts for _ in range(2)]
        factors = [pow(root(self.prime, self.n, bit, i), power, self.prime) for i in indices]
        return list(zip(*map(self.montgomery, factors), strict=True))

    def direction(self, power: int) -> Initialiser:
        lanes = [[self.lanes(i, bit, power) for bit in (1, 2, 3)] for i in range(self.n // 32)]
        tree = roots(self.prime, 256)[: self.n // 16]
        return [lanes, [self.constant(pow(z, power, self.prime)) for z in tree]]

    def table(self) -> Initialiser:
        return [
            self.direction(1),
            self.direction(-1),
            self.constant(pow(self.n // 2, -1, self.prime) << 16),
            self.prime,
            centred(pow(self.prime, -1, 1 << 16), 1 << 16),
            rounded(1 << 15, self.prime),
        ]


def _avx2() -> str:
    first, second = NARROW_PRIMES

    def for_degree(n: int) -> Iterable[str]:
        yield _define(
            "ntt_constant ntt_crt", _Avx2Tables(second, n).constant(pow(first, -1, second))
        )
        yield _define("ntt_prime ntt_primes[2]", [_Avx2Tables(p, n).table() for p in NARROW_PRIMES])

    preamble = """
        /* A constant z is stored as `value`, z * 2^16 mod p, and `twisted`, value / p mod 2^16. */
        typedef struct {
            int32_t value, twisted; /* each repeated in both 16-bit halves */
        } ntt_constant;

        typedef struct {
            _Alignas(32) int16_t value[16];
            int16_t twisted[16];
        } ntt_lanes;

        typedef struct {
            ntt_lanes lanes[KINDI_N / 32][3]; /* by pair of vectors, for levels 1, 2 and 3 */
            ntt_constant roots[KINDI_N / 16]; /* by node, for the levels above 3 */
        } ntt_direction;

        typedef struct {
            ntt_direction forward, inverse;
            ntt_constant scale;               /* 2^16 / (n/2) */
            int16_t p, p_inverse, reciprocal; /* 1/p mod 2^16, and 2^15 / p rounded */
        } ntt_prime;

        /* ntt_crt is the inverse of the first prime modulo the second. */
    """
    return _header(preamble, for_degree)


def _aarch64() -> str:
    prime = WIDE_PRIME

    def quotient(z: int) -> int:
        return rounded(z << 31, prime)

    def direction(n: int, power: int) -> Initialiser:
        def vectors(factors: Sequence[int]) -> list[Initialiser]:
            values = [centred(pow(z, power, prime), prime) for z in factors]
            fours = [values[i : i + 4] for i in range(0, len(values), 4)]
            return [[four, [quotient(z) for z in four]] for four in fours]

        def block(start: int) -> Initialiser:
            subtree = [
                root(prime, n, bit, start + i) for bit in (4, 3, 2) for i in range(0, 32, 2 << bit)
            ]
            # After the transpositions, lane j of pair i belongs to coefficient 8i + 2j.
            lanes = [[root(prime, n, bit, start + i) for i in range(0, 32, 2)] for bit in (0, 1)]
            return [vectors([1, *subtree]), [vectors(level) for level in lanes]]

        return [vectors(roots(prime, 512)[: n // 32]), [block(i) for i in range(0, n, 32)]]

    def for_degree(n: int) -> Iterable[str]:
        scale = centred(pow(n, -1, prime), prime)
        yield f"#define NTT_SCALE ({scale}) /* 1/n */"
        yield f"#define NTT_SCALE_QUOTIENT ({quotient(scale)})"
        yield _define("ntt_direction ntt_forward", direction(n, 1))
        yield _define("ntt_direction ntt_inverse", direction(n, -1))

    preamble = f"""
        #define NTT_PRIME {prime}
        #define NTT_RECIPROCAL {rounded(1 << 56, prime)} /* 2^56 / P */
        #define NTT_SHORTFALL {(32 << 31) - rounded(1 << 62, prime)} /* 2^31 * (32 - 2^31 / P) */

        /* Four constants z, and z * 2^31 / P rounded. */
        typedef struct {{
            int32_t value[4], quotient[4];
        }} ntt_lanes;

        typedef struct {{
            ntt_lanes roots[2];    /* levels 4 to 2: nodes 1 to 7 of the block's subtree */
            ntt_lanes lanes[2][4]; /* levels 0 and 1, by pair of vectors */
        }} ntt_block;

        typedef struct {{
            ntt_lanes top[KINDI_N / 128]; /* by node, for the levels above 4 */
            ntt_block blocks[KINDI_N / 32];
        }} ntt_direction;
    """
    return _header(preamble, for_degree)


def headers() -> dict[str, str]:
    """The text of each table, by its path under KINDI's source folder."""
    return {
        "clean/ntt_tables.h": _clean(),
        "avx2/ntt_tables.h": _avx2(),
        "aarch64/ntt_tables.h": _aarch64(),
    }


if __name__ == "__main__":
    for name, text in headers().items():
        (SOURCE / name).write_text(text)
