"""What every command is handed: the global options, and the ways to the core and to the screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from sched_cli.views import output
from sched_core.model.errors import BadInput

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from pathlib import Path

    from sched_cli.views.layout import Block
    from sched_core.local import LocalSched
    from sched_core.model.interface import Sched
    from sched_core.settings.home import Home


class GlobalOptions:
    """The options that may stand before or after any command, gathered from every level."""

    def __init__(self) -> None:
        self.home: Path | None = None
        self.url: str | None = None
        self.files: list[Path] = []
        self.json = False
        self.debug = False

    def update(
        self, *, home: Path | None, url: str | None, files: Sequence[Path] | None, json: bool, debug: bool
    ) -> None:
        self.home = home or self.home
        self.url = url or self.url
        self.files += files or ()
        self.json |= json
        self.debug |= debug


class Cli(typer.Context):
    trailing_count = 0  # how many of the command's arguments came after `--`

    @property
    def options(self) -> GlobalOptions:
        options: GlobalOptions = self.obj
        return options

    def connect(self) -> Sched:
        from sched_core.connection import connect

        return connect(home=self.options.home, url=self.options.url, file=self._only_file())

    def connect_locally(self) -> LocalSched:
        from sched_core.connection import connect_locally

        self.refuse_url()
        return connect_locally(home=self.options.home, file=self._only_file())

    def local_home(self) -> Home:
        from sched_core.connection import local_home

        self.refuse_url()
        return local_home(self.options.home)

    def refuse_url(self) -> None:
        if self.options.url:
            raise BadInput(f"'{self.command_path}' works on this machine only; leave out --url.")

    def show(self, record: object, blocks: Iterable[Block]) -> None:
        """Print the result: `record` under --json, else `blocks`."""
        if self.options.json:
            output.show_json(record)
        else:
            output.show(blocks)

    def show_list(self, records: Sequence[object], blocks: Iterable[Block], *, empty: str) -> None:
        """As `show`. `empty` says why there is nothing, on stderr, so that a pipe stays empty too."""
        if not records and not self.options.json:
            output.notify(empty)
        self.show(records, blocks)

    def _only_file(self) -> Path | None:
        files = self.options.files
        if len(files) > 1:
            raise BadInput(f"'{self.command_path}' works on one task file, not {len(files)}; give -f once.")
        return files[0] if files else None
