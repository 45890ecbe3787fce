"""What the measurements of one run share."""

from dataclasses import dataclass
from dataclasses import field as default

import pandas as pd

from kembench.contender import Contender
from kembench.field import Field
from kembench.results.model import Run
from kembench.timing.effort import Effort


@dataclass
class Session:
    field: Field
    run: Run
    effort: Effort
    samples: list[pd.DataFrame] = default(default_factory=list)
    pending: list[str] = default(default_factory=list)  # The measurements not yet finished.
    # The status of each measurement that failed on a contender that is otherwise well.
    troubles: dict[tuple[Contender, str], str] = default(default_factory=dict)
