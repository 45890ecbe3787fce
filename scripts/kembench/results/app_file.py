"""The file that the Android app saves. docs/android.md describes it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from kembench.model.run import RunInfo
from kembench.results import upgrade
from kembench.results.sheet import contents
from kembench.util.errors import KembenchError

FORMAT_VERSION = 1
MAX_BYTES = 64 << 20  # The default app's file has about 2 MB.
_CURE = "Save it again in the app, and copy it whole."

Count = Annotated[int, Field(ge=0, lt=1 << 53)]


class Block(BaseModel):
    """One operation's calls in one round."""

    round: Annotated[int, Field(ge=1, le=10_000)]
    operation: Literal["keygen", "encaps", "decaps", "empty"]
    native_ns: list[Count] = Field(min_length=1)
    java_ns: list[Count]
    cpu_ns: Count
    resident_bytes: Count
    core: int

    @model_validator(mode="after")
    def _has_both_times(self) -> "Block":
        if len(self.native_ns) != len(self.java_ns):
            raise ValueError("its two lists of times differ in length")
        return self


class SavedEntry(BaseModel):
    entry: Count  # Its place among the entries of `built`.
    status: Literal["ok", "kat-failed", "mismatch", "error"]
    detail: str
    kat_records: Count
    round_trips: Count
    sizes: dict[Literal["pk", "sk", "ct", "ss"], Count]
    blocks: list[Block]


class Phone(BaseModel):
    manufacturer: str
    model: str
    chip: str = ""
    hardware: str
    abi: str
    android: str
    api_level: int
    cores: int


class Conditions(BaseModel):
    thermal_status: Annotated[int, Field(ge=0, le=6)] | None = None
    battery_saver: bool
    battery_celsius: float | None = None


def _upgraded(fields: Any) -> Any:
    if isinstance(fields, dict):
        upgrade.run_json(fields)
    return fields


class SavedRun(BaseModel):
    app_format_version: int
    started: str
    finished: str
    cancelled: bool
    phone: Phone
    conditions: list[Conditions] = Field(min_length=1)  # At the start, and after each round.
    built: Annotated[RunInfo, BeforeValidator(_upgraded)]
    entries: list[SavedEntry] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_its_entries(self) -> "SavedRun":
        numbers = [each.entry for each in self.entries]
        if len(set(numbers)) < len(numbers) or max(numbers) >= len(self.built.entries):
            raise ValueError("its entries are not those that the app was built with")
        return self


def is_one(path: Path) -> bool:
    """Whether a file starts as the app's does. Its name may be anything."""
    with suppress(OSError), path.open("rb") as stream:
        return stream.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    return False


def load(path: Path) -> SavedRun:
    try:
        fields = json.loads(contents(path, MAX_BYTES))
    except (ValueError, RecursionError) as error:
        raise KembenchError(f"{path} cannot be read ({error}). {_CURE}") from None
    version = fields.get("app_format_version")
    if version is None:
        raise KembenchError(f"{path} was not saved by the app. Name its file, or a run's folder.")
    if version != FORMAT_VERSION:
        raise KembenchError(
            f"{path} has format version {version!r}, and this kembench reads {FORMAT_VERSION}. "
            "Open it with the kembench that built the app."
        )
    try:
        return SavedRun.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the whole"
        raise KembenchError(f"{path} is damaged at {where} ({first['msg']}). {_CURE}") from None
