"""The stored test vectors, and NIST's DRBG, which gives the inputs of the KAT records."""

import json
from functools import cache

from kembench.kindi import SOURCE

FOLDER = SOURCE / "vectors"


@cache
def vectors(kindi):
    def decode(record):
        return {
            key: bytes.fromhex(value) if isinstance(value, str) and key != "why" else value
            for key, value in record.items()
        }

    return json.loads((FOLDER / f"{kindi.name}.json").read_text(), object_hook=decode)


_DOUBLE = [(x << 1 ^ 0x11B * (x >> 7)) for x in range(256)]


def _substitution():
    powers = [1]
    while len(powers) < 256:
        powers.append(powers[-1] ^ _DOUBLE[powers[-1]])
    inverse = {0: 0} | dict(zip(powers, reversed(powers), strict=True))
    spread = [x ^ x << 1 ^ x << 2 ^ x << 3 ^ x << 4 for x in map(inverse.get, range(256))]
    return bytes((x ^ x >> 8 ^ 0x63) & 255 for x in spread)


_SBOX = _substitution()


def _xor(a, b):
    return (int.from_bytes(a, "big") ^ int.from_bytes(b, "big")).to_bytes(len(a), "big")


def _aes256(key, blocks):
    while len(key) < 240:
        word = key[-4:].translate(_SBOX) if len(key) % 16 == 0 else key[-4:]
        if len(key) % 32 == 0:
            word = _xor(word[1:] + word[:1], bytes([1 << (len(key) // 32 - 1), 0, 0, 0]))
        key += _xor(key[-32:-28], word)
    for block in blocks:
        for start in range(0, 224, 16):
            block = (_xor(block, key[start : start + 16]).translate(_SBOX) * 5)[::5]
            if start < 208:
                columns = [block[i : i + 4] * 2 for i in range(0, 16, 4)]
                block = bytes(
                    _DOUBLE[c[i] ^ c[i + 1]] ^ c[i + 1] ^ c[i + 2] ^ c[i + 3]
                    for c in columns
                    for i in range(4)
                )
        yield _xor(block, key[224:])


class Drbg:
    """AES-256 CTR_DRBG without a derivation function."""

    def __init__(self, seed):
        self.state = bytes(48)
        self.state = _xor(self._blocks(3), seed)

    def _blocks(self, count):
        counter = int.from_bytes(self.state[32:], "big")
        blocks = (((counter + i + 1) % 2**128).to_bytes(16, "big") for i in range(count))
        return b"".join(_aes256(self.state[:32], blocks))

    def draw(self, length):
        stream = self._blocks(-(-length // 16) + 3)
        self.state = stream[-48:]
        return stream[:length]


@cache
def nist_inputs(coins_bytes, seed_bytes):
    """Each of the 100 records' seed, and the randomness of its key pair and its encapsulation."""
    master = Drbg(bytes(range(48)))
    inputs = []
    for _ in range(100):
        seed = master.draw(48)
        drbg = Drbg(seed)
        inputs.append((seed, drbg.draw(coins_bytes), drbg.draw(seed_bytes)))
    return inputs
