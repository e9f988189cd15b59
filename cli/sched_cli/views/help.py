"""A command's help."""

from collections.abc import Iterator
from typing import NamedTuple

from sched_cli.views.layout import Block, Span, bold, dim


class Page(NamedTuple):
    usage: str
    paragraphs: list[str]
    sections: dict[str, list[tuple[str, str]]]  # each heading's terms, with their meanings
    examples: list[str]


def help_blocks(page: Page) -> Iterator[Block]:
    yield Block((bold("Usage: "), page.usage), [((paragraph,),) for paragraph in page.paragraphs])
    for heading, terms in page.sections.items():
        yield Block((bold(heading),), [((Span(term, "cyan"),), (meaning,)) for term, meaning in terms])
    if page.examples:
        yield Block((bold("Examples"),), [((dim("$"),), (example,)) for example in page.examples])
