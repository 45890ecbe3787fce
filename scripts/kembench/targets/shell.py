"""One POSIX shell at the far end of ssh or adb, kept open for a whole run."""

import contextlib
import os
import re
import secrets
import selectors
import shlex
import subprocess
import tempfile
import threading
from collections.abc import Iterator

from kembench.targets.base import ConnectionLost
from kembench.util.errors import KembenchError

PATIENCE = 30  # Seconds of silence, beyond a command's own time, that count as a lost connection.

# However the shell ends, even by a lost connection, its folder goes with it.
_OPENING = """\
trap exit HUP INT PIPE TERM
ulimit -c 0
export LC_ALL=C
folder=$(mktemp -d {base}/kembench.XXXXXX) || exit
cd "$folder" && folder=$PWD || exit
trap 'cd / && rm -rf "$folder"' EXIT
"""


class Shell:
    """Runs scripts, one at a time, in a scratch folder under `base`, which is already quoted."""

    def __init__(self, client: list[str], base: str, name: str) -> None:
        self.name = name
        self._mark = secrets.token_hex(12)
        self._lock = threading.Lock()
        self._synchronised = True
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._client = subprocess.Popen(
            client,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
        )
        assert self._client.stdin and self._client.stdout
        self._input, self._output = self._client.stdin, self._client.stdout
        os.set_blocking(self._input.fileno(), False)
        try:
            # No deadline: the client may be asking for a password. A login banner is ignored.
            self._exchange(f"{_OPENING.format(base=base)}{self._closing}\n".encode(), None)
        except ConnectionLost:
            said = self._client_error()
            self.close()
            raise KembenchError(
                f"Cannot start work on {name}: {said} Check that `{shlex.join(client)}` gives a "
                "shell, and that its temporary folder can be written."
            ) from None

    @property
    def _closing(self) -> str:
        return f'status=$?; echo; echo "{self._mark} $status"'

    def _client_error(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._client.wait(1)
        self._errors.seek(0)
        said = self._errors.read().decode(errors="replace").splitlines()
        return " ".join(said[-3:]).strip().rstrip(".") + "." if said else "it stopped answering."

    def _lost(self) -> ConnectionLost:
        return ConnectionLost(f"The connection to {self.name} was lost: {self._client_error()}")

    def _exchange(self, request: bytes, patience: float | None) -> tuple[int, str]:
        """Send all of the request, and read up to the closing line."""
        ending = re.compile(rf"\n{self._mark} (\d+)\n".encode())
        unsent, reply = memoryview(request), bytearray()
        with selectors.DefaultSelector() as selector:
            selector.register(self._input, selectors.EVENT_WRITE)
            selector.register(self._output, selectors.EVENT_READ)
            while not (end := ending.search(reply, max(0, len(reply) - 64))):
                if not (ready := selector.select(patience)):
                    raise self._lost()
                if ready[0][0].fileobj is self._output:
                    if not (more := os.read(self._output.fileno(), 1 << 16)):
                        raise self._lost()
                    reply += more
                    continue
                try:
                    unsent = unsent[os.write(self._input.fileno(), unsent[: 1 << 16]) :]
                except BrokenPipeError:
                    raise self._lost() from None
                if not unsent:
                    selector.unregister(self._input)
        return int(end[1]), reply[: end.start()].decode(errors="replace")

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[None]:
        """Allow one request at a time, and none after one that broke off: that request's late
        answer could be taken for the next one's."""
        with self._lock:
            if not self._synchronised:
                raise self._lost()
            self._synchronised = False
            yield
            self._synchronised = True

    def ask(self, script: str, seconds: float = 0) -> tuple[int, str]:
        """The status and output of a script that may take `seconds`. The answer waits in a file,
        so that nothing crosses the connection while a binary is being measured."""
        request = f"{{ ({script}\n); {self._closing}; }} </dev/null >reply 2>/dev/null"
        with self._exclusive():
            return self._exchange(f"{request} && cat reply || exit\n".encode(), seconds + PATIENCE)

    def upload(self, content: bytes, path: str) -> None:
        """Copy bytes to a remote file. They are sent only once the shell has stopped reading
        commands, and it exits unless all are stored, so none can be taken for a command."""
        store = f"head -c {len(content)} >{shlex.quote(path)} || exit"
        with self._exclusive():
            self._exchange(f"{{ {self._closing}; {store}; {self._closing}; }}\n".encode(), PATIENCE)
            self._exchange(content, PATIENCE)

    def close(self) -> None:
        self._input.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._client.wait(5)
        self._client.kill()
        self._client.wait()
        self._output.close()
        self._errors.close()
