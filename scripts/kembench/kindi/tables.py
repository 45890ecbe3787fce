"""Writes each back end's `ntt_tables.h`. Run `python -m kembench.kindi.tables` after a change.

Every NTT factors x^n + 1 along the same binary tree. Node 1 is x^n + 1. Node k is x^(2h) - r^2,
where r is called its root, and splits into node 2k, x^h - r, and node 2k + 1, x^h + r. "Level b"
is the level whose butterflies join coefficients with indices that differ in bit b.
"""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cache
from typing import TypeAlias

from kembench.kindi import SOURCE

WIDE_PRIME = 67126273
"""The least prime above 2^26 that is 1 mod 1024. The clean and aarch64 back ends use it."""

NARROW_PRIMES = {256: (7681, 7937), 512: (7681, 10753)}
"""For each degree n, the two least primes above 2^12 that are 1 mod n. The avx2 back end uses them.
"""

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
    return roots(prime, 512 if prime == WIDE_PRIME else n // 2)[(n + index) >> (bit + 1)]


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


def _avx2_tables(n: int) -> Iterable[str]:
    primes = NARROW_PRIMES[n]
    product = primes[0] * primes[1]

    def halves(value: Callable[[int], int]) -> Initialiser:
        return [centred(value(p), 1 << 16) for p in primes for _ in range(8)]

    def factor(constant: Callable[[int, int], int]) -> Initialiser:
        """`constant` takes a prime and a lane of that prime's half."""
        values = [(p, centred(constant(p, lane) << 16, p)) for p in primes for lane in range(8)]
        twisted = [centred(z * pow(p, -1, 1 << 16), 1 << 16) for p, z in values]
        return [[z for _, z in values], twisted]

    def leaves(start: int) -> Initialiser:
        return factor(lambda p, i: (-1) ** i * root(p, n, 1, start + 4 * (i // 2)))

    def direction(power: int) -> Initialiser:
        def node(k: int) -> Initialiser:
            return factor(lambda p, _: pow(roots(p, n // 2)[k], power, p))

        def lanes(start: int, bit: int) -> Initialiser:
            # Which of the 16 coefficients each 32-bit element of the first vector starts with,
            # after one zip (level 2) or two (level 1).
            starts = {2: (0, 8, 2, 10), 1: (0, 4, 8, 12)}[bit]
            return factor(lambda p, i: pow(root(p, n, bit, start + starts[i // 2]), power, p))

        pairs = [[lanes(start, bit) for bit in (1, 2)] for start in range(0, n, 16)]
        return [[node(k) for k in range(n // 8)], pairs]

    yield f"#define NTT_P0 {primes[0]}\n#define NTT_P1 {primes[1]}"
    constants = [
        halves(lambda p: p),
        halves(lambda p: pow(p, -1, 1 << 16)),
        halves(lambda p: rounded(1 << 15, p)),
        factor(lambda p, _: pow(n // 2 * product // p, -1, p) << 16),
    ]
    yield _define("ntt_constants ntt_primes", constants)
    yield _define("ntt_direction ntt_forward", direction(1))
    yield _define("ntt_direction ntt_inverse", direction(-1))
    yield _define(f"ntt_lanes ntt_leaves[{n // 16}]", [leaves(i) for i in range(0, n, 16)])


def _avx2() -> str:
    preamble = """
        /* The first eight lanes of each vector belong to the prime NTT_P0, and the rest to NTT_P1.
         * A constant z is stored as `value`, z * 2^16 mod p, and `twisted`, value / p mod 2^16. */
        typedef struct {
            _Alignas(32) int16_t value[16];
            int16_t twisted[16];
        } ntt_lanes;

        typedef struct {
            ntt_lanes roots[KINDI_N / 8];     /* by node, for the levels above 2 */
            ntt_lanes lanes[KINDI_N / 16][2]; /* by pair of vectors, for levels 1 and 2 */
        } ntt_direction;

        typedef struct {
            _Alignas(32) int16_t p[16];
            int16_t p_inverse[16];  /* 1/p mod 2^16 */
            int16_t reciprocal[16]; /* 2^15 / p, rounded */
            ntt_lanes scale;        /* 2^16 / (n/2) / the other prime */
        } ntt_constants;

        /* For each pair of vectors, ntt_leaves has level 1's roots r, each as (r, -r). */
    """
    return _header(preamble, _avx2_tables)


def _aarch64() -> str:
    prime = WIDE_PRIME
    pairs = ((each, centred(each * roots(prime, 512)[1], prime)) for each in range(1, 1 << 14))
    first, second = min(pairs, key=lambda pair: pair[0] + abs(pair[1]))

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
        scale = centred(pow(n * first**2, -1, prime), prime)
        yield f"#define NTT_SCALE ({scale}) /* 1 / (n * NTT_FIRST_FACTOR^2) */"
        yield f"#define NTT_SCALE_QUOTIENT ({quotient(scale)})"
        yield _define("ntt_direction ntt_forward", direction(n, 1))
        yield _define("ntt_direction ntt_inverse", direction(n, -1))

    preamble = f"""
        #define NTT_PRIME {prime}
        #define NTT_FIRST_FACTOR {first}
        #define NTT_SECOND_FACTOR ({second}) /* NTT_FIRST_FACTOR times the first root */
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


def _on_circle(turns: Fraction) -> list[str]:
    """The nearest doubles to the cosine and the sine. Decimal arithmetic gives the same on every
    system, which math.cos need not."""
    with localcontext(Context(prec=60)):
        point, step = (Decimal(1), Decimal(0)), (Decimal(0), Decimal(1))
        left = 4 * turns
        for _ in range(int(left)):
            point = -point[1], point[0]
        while left := left % 1 * 2:  # Each further binary digit stands for half the last angle.
            step = ((1 + step[0]) / 2).sqrt(), ((1 - step[0]) / 2).sqrt()
            if left >= 1:
                (x, y), (cosine, sine) = point, step
                point = x * cosine - y * sine, x * sine + y * cosine
    return [(float(each) + 0.0).hex() for each in point]


def fft_root(node: int) -> Fraction:
    """As a part of a whole turn. Node 1 is x^(n/2) - i."""
    return (fft_root(node // 2) + Fraction(node % 2, 2)) / 2 if node > 1 else Fraction(1, 8)


def _fft() -> str:
    def tables(n: int) -> Iterable[str]:
        starts = [count * n // 256 for count in (1, 4, 16)]
        nodes = [
            [_on_circle(power * fft_root(2 * node)) for power in (1, 2, 3)]
            for start in starts
            for node in range(start, 2 * start)
        ]
        yield _define(f"double fft_nodes[{len(nodes)}][3][2]", nodes)
        last = [_on_circle(fft_root(node)) for node in range(n // 4, n // 2)]
        yield _define(f"double fft_last_roots[2][{n // 4}]", list(zip(*last, strict=True)))

    preamble = f"""
        #define FFT_SQRT_HALF {_on_circle(fft_root(1))[0]}

        /* fft_nodes has the first three powers of the root of each node's left child, as real and
         * imaginary parts. fft_last_roots has the last level's real parts, and then the others. */
        """
    return _header(preamble, tables)


def headers() -> dict[str, str]:
    """The text of each table, by its path under KINDI's source folder."""
    return {
        "clean/ntt_tables.h": _clean(),
        "fft/ntt_tables.h": _fft(),
        "avx2/ntt_tables.h": _avx2(),
        "aarch64/ntt_tables.h": _aarch64(),
    }


if __name__ == "__main__":
    for name, text in headers().items():
        (SOURCE / name).write_text(text)
