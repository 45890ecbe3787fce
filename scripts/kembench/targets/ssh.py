"""ssh://[user@]host[:port][/folder], through the system's ssh with the user's own settings."""

import re
import shlex

from kembench.targets import conditions
from kembench.targets.remote import Remote
from kembench.targets.shell import Shell
from kembench.util import tools
from kembench.util.errors import UsageError

_ADDRESS = re.compile(
    r"ssh://(?:(?P<user>\w[\w.@-]*)@)?(?:(?P<host>\w[\w.-]*)|\[(?P<ipv6>[\w:.%]+)\])"
    r"(?::(?P<port>[0-9]{1,5}))?(?P<folder>/[^\n\0]*)?"
)


def parse(address: str) -> tuple[list[str], str]:
    """The arguments for ssh, and the remote folder to work under, quoted for the shell."""
    if not (found := _ADDRESS.fullmatch(address)):
        raise UsageError(
            "--target is not of the form ssh://[user@]host[:port][/folder]. Passwords, keys and "
            "other options belong in ssh's own configuration."
        )
    arguments = ["-T"]
    for option, part in (("-l", "user"), ("-p", "port")):
        arguments += [option, found[part]] if found[part] else []
    folder = (found["folder"] or "").rstrip("/")
    base = shlex.quote(folder) if folder else '"${TMPDIR:-/tmp}"'
    return [*arguments, "--", found["host"] or found["ipv6"], "sh"], base


class Ssh(Remote):
    def __init__(self, address: str) -> None:
        arguments, base = parse(address)
        super().__init__(Shell([tools.require("ssh"), *arguments], base, address))
        self.valgrind = self.output("command -v valgrind")
        cure = "On Debian, install it there with: sudo apt-get install valgrind"
        self.why_no_valgrind = "" if self.valgrind else f"The target has no Valgrind. {cure}"

    def conditions(self) -> dict[str, str]:
        firmware = self.output("vcgencmd get_throttled")
        return super().conditions() | conditions.of_raspberry_pi(firmware)


TARGETS = {"ssh://[user@]host": Ssh}
