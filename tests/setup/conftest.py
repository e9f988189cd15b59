import io
import json
import logging
import os
import socket
import sys
import tomllib
from subprocess import CompletedProcess

import pytest

from sched_cli.main import run
from tests.support.services.telegram import TelegramService


class InProcess:
    """The command line as `sched` runs it, without the cost of starting Python each time."""

    def __init__(self, sched, capsys, monkeypatch):
        self.path = sched.home / "config.toml"
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def __call__(self, *args, input="", code=0):
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(input.encode())))
        done = CompletedProcess(args, run(list(map(str, args))), *self._capsys.readouterr())
        assert done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        assert "Unexpected fault" not in done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self("--json", *args, **options).stdout)

    def write(self, text):
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_bytes(text.encode())

    @property
    def config(self):
        return tomllib.loads(self.path.read_text("utf-8-sig"))


@pytest.fixture
def cli(sched, capsys, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    for name, value in sched.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(sched.folder)
    loggers = [logging.getLogger(name) for name in ("", "sched")]
    before = [(logger.level, logger.handlers[:], logger.propagate) for logger in loggers]
    yield InProcess(sched, capsys, monkeypatch)
    for logger, (level, handlers, propagate) in zip(loggers, before, strict=True):
        logger.setLevel(level)
        logger.handlers[:], logger.propagate = handlers, propagate


@pytest.fixture
def telegram():
    with TelegramService() as service:
        yield service


@pytest.fixture
def closed_url():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
