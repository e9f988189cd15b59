"""Blocks on a terminal, drawn by rich."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from rich.cells import cell_len, chop_cells
from rich.console import Console, ConsoleOptions, RenderResult
from rich.panel import Panel
from rich.segment import Segment
from rich.text import Text

from sched_cli.views.layout import Block, Line, Row, harmless

_WIDEST_PANEL = 100  # longer lines are hard to read, and leave the border far from the text
_GAP = 2
_NARROWEST_TEXT = 24
# What stays together on a line, then the spaces after it. Closing punctuation never starts a line.
_CHINESE = "\u2e80-\u9fff\uff00-\uffef"
_WORD = re.compile(f"((?:[{_CHINESE}]|[^ {_CHINESE}]*)[，。、；：！？）」》…]*)( *)")


def render(blocks: Iterable[Block], terminal: TextIO) -> Iterator[str]:
    console = Console(file=terminal, markup=False, emoji=False, highlight=False)
    previous = None
    for block in blocks:
        with console.capture() as drawn:
            if previous and (previous.rows or block.rows) and not (previous.border and block.border):
                console.line()
            _draw(console, block)
        yield drawn.get()
        previous = block


def _draw(console: Console, block: Block) -> None:
    if block.border:
        width = min(console.width, _WIDEST_PANEL)
        # The title would otherwise take on the border's style.
        title = _text(block.title, style="default not dim")
        title.truncate(width - 6, overflow="ellipsis")
        console.print(Panel(_Rows(block.rows), title=title, title_align="left", border_style=block.border, width=width))
    else:
        # The terminal wraps a title itself, so that a log line or an error can be copied whole.
        console.print(Text("\n  ").join(_text(block.title).split(allow_blank=True)), soft_wrap=True)
        console.print(_Rows(block.rows, indent=_GAP), end="")


class _Rows:
    """Columns whose last one wraps. A `rich.table.Table` in every panel would make a long list crawl."""

    def __init__(self, rows: Sequence[Row], indent: int = 0) -> None:
        self.rows = [[_text(cell) for cell in row] for row in rows]
        self.indent = indent

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        columns = zip(*(row[:-1] for row in self.rows), strict=True)
        widths = [max(cell.cell_len for cell in column) + _GAP for column in columns]
        margin = self.indent + sum(widths)
        # With too little room beside the other columns, the last one goes below them.
        stacked = bool(widths) and options.max_width - margin < _NARROWEST_TEXT
        if stacked:
            margin = self.indent + _GAP
        room = max(options.max_width - margin, _GAP)
        for *leading, last in self.rows:
            yield Segment(" " * self.indent)
            for cell, width in zip(leading, widths, strict=True):
                yield from cell.render(console)
                yield Segment(" " * (width - cell.cell_len))
            fits = last.cell_len <= room and "\n" not in last.plain
            for number, line in enumerate([last] if fits else _wrap(last, room)):
                if number or stacked:
                    yield from (Segment.line(), Segment(" " * margin))
                yield from line.render(console)
            yield Segment.line()


def _wrap(text: Text, width: int) -> Iterator[Text]:
    """As `Text.wrap`, but Chinese, which has no spaces, fills each line instead of moving as one word."""
    for paragraph in text.split(allow_blank=True):
        breaks, used = [], 0
        for word in _WORD.finditer(paragraph.plain):
            offset = word.start()
            for piece in chop_cells(word[1], width):
                if used and used + cell_len(piece) > width:
                    breaks.append(offset)
                    used = 0
                used += cell_len(piece)
                offset += len(piece)
            used += len(word[2])
        for line in paragraph.divide(breaks):
            line.rstrip()
            yield line


def _text(line: Line, style: str = "") -> Text:
    text = Text()
    for span in line:
        content, own_style = (span, "") if isinstance(span, str) else span
        text.append(harmless(content), f"{style} {own_style}".strip())
    return text
