"""A program on a pseudo-terminal, as a person would run it."""

import os
import pty
import select
import subprocess
import time


class Terminal:
    def __init__(self, argv, *, env, cwd=None, stdout=None):
        self._screen, program_side = pty.openpty()
        self._seen = b""
        self.process = subprocess.Popen(
            argv,
            stdin=program_side,
            stdout=stdout or program_side,
            stderr=program_side,
            env=env | {"TERM": "xterm", "COLUMNS": "80"},
            cwd=cwd,
            start_new_session=True,
            # Opening a terminal by its name makes it the new session's controlling one.
            preexec_fn=lambda: os.close(os.open(os.ttyname(0), os.O_RDWR)),
        )
        os.close(program_side)

    def type(self, keys):
        os.write(self._screen, keys.encode())

    def read_until(self, text, timeout=60):
        """Everything shown so far, once it includes `text`."""
        deadline = time.monotonic() + timeout
        while text.encode() not in self._seen:
            ready, _, _ = select.select([self._screen], [], [], max(deadline - time.monotonic(), 0))
            assert ready, f"{text!r} did not appear in {self._seen!r}"
            try:
                self._seen += os.read(self._screen, 65536)
            except OSError:
                raise AssertionError(f"the program ended without {text!r}: {self._seen!r}") from None
        return self._seen.decode(errors="replace")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._screen)
