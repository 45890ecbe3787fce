"""The machine that a run measured."""

from pydantic import BaseModel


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
    target: str = "local"
    core: int | None = None
    # In a virtual machine, a second core to time on while another guest disturbs the first.
    spare_core: int | None = None
    # Readings before and after the run, such as temperature and throttling.
    conditions: dict[str, str] = {}

    @property
    def known_smt(self) -> str:
        """The SMT setting, or unknown for a virtual machine that sees none: its host may have
        it."""
        return "" if self.virtual and self.smt == "off" else self.smt
