"""Signs of life on stderr during long work, when stderr is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sched_cli.views.layout import one_line


@contextmanager
def progress(label: str, *, bar: bool = False) -> Iterator[Callable[[int, int], None]]:
    """A spinner until the block ends. With `bar`, call what is yielded with the amount done and the total."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return

    from rich import progress as rich
    from rich.console import Console

    columns = [rich.SpinnerColumn(style="cyan"), rich.TextColumn("{task.description}", markup=False)]
    if bar:
        columns += [rich.BarColumn(), rich.MofNCompleteColumn()]
    with rich.Progress(
        *columns,
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        work = display.add_task(one_line(label), total=None)
        yield lambda done, total: display.update(work, completed=done, total=total)
