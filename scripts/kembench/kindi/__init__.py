"""Tools for KINDI: generate its NTT tables, compute its failure probability, build libkindi."""

from kembench.util.paths import ROOT

SOURCE = ROOT / "crypto_kem" / "kindi"
