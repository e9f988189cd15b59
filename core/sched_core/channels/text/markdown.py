"""Markdown as spans. What chats cannot show is degraded here, once: headings, lists, tables and images."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from sched_core.channels.text.spans import Mark, Span, Text, characters, plain

# Without `text_join`, an escaped asterisk stays a token of its own and cannot be taken for a marker.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("text_join")
_MARKS: dict[str, Mark] = {"strong": "bold", "em": "italic", "s": "strike"}
# CommonMark does not close `**注意：**正文`, since Chinese has no space after its punctuation.
_UNSPACED_BOLD = re.compile(r"\*\*(?=[^*]*[^\x00-\x7f])([^\s*](?:[^*]*[^\s*])?)\*\*")
# Any other scheme could be a mention, as tg://user is.
_WEB_LINK = re.compile(r"https?://\S{1,500}", re.IGNORECASE)
_INDENT = "\u2003"  # services trim ordinary spaces, or read them as code
_WIDEST_GRID = 60
_DEEPEST = 19  # the parser drops whatever is nested deeper


def parse_markdown(source: str) -> Text:
    """Empty when the source has nothing to show, or is nested too deeply to read whole."""
    tokens = _PARSER.parse(source)
    if any(inner.level >= _DEEPEST for token in tokens for inner in (token, *(token.children or ()))):
        return ()
    spans = (span for span in _blocks(Node(tokens).children, 0, "\n\n") if span.text)
    return tuple(Span(characters(tuple(run)), *style) for style, run in groupby(spans, key=lambda span: span[1:]))


def _blocks(nodes: Iterable[Node], depth: int, gap: str) -> Iterator[Span]:
    for index, node in enumerate(nodes):
        if index:
            yield Span(gap)
        yield from _block(node, depth)


def _block(node: Node, depth: int) -> Iterator[Span]:
    match node.type:
        case "heading":
            yield from _marked("bold", _inline(node))
        case "blockquote":
            yield from _marked("quote", _blocks(node.children, depth, "\n\n"))
        case "bullet_list" | "ordered_list":
            yield from _list(node, depth)
        case "fence" | "code_block":
            language = re.match(r"[\w+#-]{0,30}", node.info.strip(), re.ASCII)
            yield Span(node.content.rstrip("\n"), frozenset({"pre"}), language=language[0] if language else "")
        case "table":
            yield from _table(
                [[tuple(_inline(cell)) for cell in row.children] for row in node.walk() if row.type == "tr"]
            )
        case "hr":
            yield Span("———")
        case _:
            yield from _inline(node)


def _list(node: Node, depth: int) -> Iterator[Span]:
    first = int(node.attrs.get("start", 1))
    for index, item in enumerate(node.children):
        marker = f"{first + index}." if node.type == "ordered_list" else "•"
        yield Span(("\n" if index else "") + f"{_INDENT * depth}{marker} ")
        yield from _blocks(item.children, depth + 1, "\n")


def _inline(parent: Node) -> Iterator[Span]:
    for node in parent.children:
        match node.type:
            case "text":
                for index, piece in enumerate(_UNSPACED_BOLD.split(node.content)):
                    yield Span(piece, frozenset({"bold"} if index % 2 else ()))
            case "text_special":
                yield Span(node.content)
            case "softbreak" | "hardbreak":
                yield Span("\n")
            case "code_inline":
                yield Span(node.content, frozenset({"code"}))
            case "link" | "image":
                yield from _link(tuple(_inline(node)), str(node.attrs.get("href") or node.attrs.get("src", "")))
            case kind if kind in _MARKS:
                yield from _marked(_MARKS[kind], _inline(node))
            case _:
                yield from _inline(node)


def _link(label: Text, url: str) -> Iterator[Span]:
    words = characters(label).strip()
    if not words:
        yield Span(url)
    elif _WEB_LINK.fullmatch(url):
        yield from (span._replace(url=url) for span in label)
    else:
        yield from label
        if url.removeprefix("mailto:") not in ("", words):
            yield Span(f" ({url})")


def _marked(mark: Mark, spans: Iterable[Span]) -> Iterator[Span]:
    return (span._replace(marks=span.marks | {mark}) for span in spans)


def _table(rows: list[list[Text]]) -> Iterator[Span]:
    """A grid in a code block when it is narrow enough for a phone; otherwise labelled lines for each row."""
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    if sum(widths) + 2 * len(widths) <= _WIDEST_GRID or len(rows) == 1:
        cells.insert(1, ["-" * width for width in widths])
        lines = (
            "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
            for row in cells
        )
        yield Span("\n".join(line.rstrip() for line in lines), frozenset({"pre"}))
        return
    for number, row in enumerate(rows[1:]):
        for column, (heading, cell) in enumerate(zip(cells[0], row, strict=True)):
            yield Span("\n" if column else "\n\n" if number else "")
            if heading:
                yield from (Span(heading, frozenset({"bold"})), Span(": "))
            yield from cell


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def markdown_as_html(source: str) -> str:
    """For a service that shows whole documents. HTML in the source stays text."""
    html: str = MarkdownIt("js-default", {"breaks": True}).render(source)
    return html
