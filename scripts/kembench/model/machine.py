"""The machine that a run measured."""

from pydantic import BaseModel

BARE_METAL = "bare metal"  # The system of a machine that has none.
CORTEX_M4 = "armv7e-m"  # The architecture of --target cortex-m4.
# Android's thermal statuses, by their numbers.
ANDROID_THROTTLING = ["none", "light", "moderate", "severe", "critical", "emergency", "shutdown"]


class Machine(BaseModel):
    """An empty string stands for a setting that the system does not reveal."""

    cpu: str
    architecture: str
    system: str
    os: str = ""
    cores: int = 0
    features: list[str] = []
    governor: str = ""
    turbo: str = ""
    smt: str = ""
    virtual: bool = False
    emulated: bool = False
    in_app: bool = False  # The Android app took the times, and not a runner.
    target: str = "local"
    core: int | None = None
    # In a virtual machine, a second core to time on while another guest disturbs the first.
    spare_core: int | None = None
    # The cores that worker processes took because the system refused them the one they asked for.
    fallback_cores: list[int] = []
    # The worker processes that the system did not pin at all, or unpinned while they ran.
    unpinned_processes: int = 0
    # Readings before and after the run, such as temperature and throttling.
    conditions: dict[str, str] = {}

    def record_pinning(self, core: int | None) -> None:
        """Record a process that did not keep the core that it asked for."""
        if core is None:
            self.unpinned_processes += 1
        else:
            self.fallback_cores = sorted({*self.fallback_cores, core})

    @property
    def pinning_problem(self) -> str:
        """Sentences on processes that did not keep their core, or nothing if all did."""
        cores, count = " and ".join(map(str, self.fallback_cores)), self.unpinned_processes
        sentences = [
            cores and f"The system refused core {self.core}, so some timing ran on core {cores}.",
            count and f"The system left {count} worker process(es) free to change cores.",
        ]
        if found := " ".join(each for each in sentences if each):
            return (
                f"{found} Times may be of another type of core than the one named. On a phone, "
                "keep the screen on and Termux in front; or choose a core with taskset."
            )
        return ""

    @property
    def known_smt(self) -> str:
        """The SMT setting, or unknown for a virtual machine that sees none: its host may have
        it."""
        return "" if self.virtual and self.smt == "off" else self.smt
