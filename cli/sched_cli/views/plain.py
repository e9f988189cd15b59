"""Blocks as plain text, for pipes and files: no boxes, no colour and no wrapping."""

from collections.abc import Iterable, Iterator

from sched_cli.views.layout import Block, Line, harmless, width_of


def render(blocks: Iterable[Block]) -> Iterator[str]:
    previous = None
    for block in blocks:
        gap = "\n" if previous and (previous.rows or block.rows) else ""
        yield gap + "".join(f"{line.rstrip()}\n" for line in _lines(block))
        previous = block


def _lines(block: Block) -> Iterator[str]:
    # Later lines are indented, so that users' text cannot pass for a block of its own.
    yield _text(block.title).replace("\n", "\n  ")
    rows = [[_text(cell) for cell in row] for row in block.rows]
    widths = [max(map(width_of, column)) for column in zip(*(row[:-1] for row in rows), strict=True)]
    indent = " " * (2 + sum(widths) + 2 * len(widths))
    for *leading, last in rows:
        cells = (cell + " " * (width - width_of(cell) + 2) for cell, width in zip(leading, widths, strict=True))
        yield "  " + "".join(cells) + last.replace("\n", f"\n{indent}")


def _text(line: Line) -> str:
    return "".join([harmless(span if isinstance(span, str) else span.text) for span in line])
