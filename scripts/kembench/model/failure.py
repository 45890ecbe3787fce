"""The failure of one implementation, which does not end the run."""

import traceback

from kembench.model.status import Status
from kembench.util.errors import explain


class Failure(Exception):
    """One implementation failed. Its row records the status, and the others are still measured."""

    def __init__(self, status: Status, detail: str, log: str = "") -> None:
        super().__init__(detail)
        self.status, self.detail, self.log = status, detail, log

    @property
    def report(self) -> str:
        """The text of the failure's file in logs/."""
        return f"{self.status}: {self.detail}\n\n{self.log}"


def as_failure(error: Exception) -> Failure:
    """Turn an unexpected exception into a failure whose log holds the traceback."""
    if isinstance(error, Failure):
        return error
    places = "".join(traceback.format_tb(error.__traceback__))
    return Failure(Status.ERROR, explain(error).rstrip("."), f"{places}{error!r}\n")
