"""The task's own text: the sentence as typed, less the schedule and the framing."""

import re

from sched_core.when.grammar.choice import Choice
from sched_core.when.grammar.parts import Frame
from sched_core.when.grammar.scanner import Sentence

_BREAKS = " \t\r\n\u3000,;:，；：、"
_NOTHING = re.compile(r"[\s,.;:!?，。；：！？、()（）~～–—-]*")
_BEFORE_A_TIME = re.compile(r"(?:(?<![现現存正所关關对對由])[在于於]|大约|大約|大概|\b(?:at|about|once)|^(?:on |on the |the |到)|[(（])\s*$", re.I)
_AFTER_A_CUT = re.compile(r"^\s*(?:[)）]|[.!?。！？]+(?!\w*[a-z])|[–—-]\s|就(?![寝诊医餐]))", re.I)
_AFTER_FRAMING = re.compile(r"^(?:(?:to|that|about|of)\s+|的)", re.I)


def remainder(sentence: Sentence, choice: Choice) -> str:
    frames = [(t.start, t.end) for t in choice.frames if isinstance(t.part, Frame) and not t.part.kept]
    text, position = "", 0
    for start, end in [*sorted([*choice.spans, *frames]), (len(sentence.plain),) * 2]:
        piece = sentence.typed_between(position, start)
        if (start, end) in choice.spans:
            piece = _BEFORE_A_TIME.sub("", piece)
        if position:
            piece = _AFTER_A_CUT.sub("", piece)
        if not _NOTHING.fullmatch(piece):
            if not text and (frames or position):
                piece = _AFTER_FRAMING.sub("", piece.lstrip(_BREAKS))
            text = _joined(text, piece)
        position = max(position, end)
    asked = any(sentence.plain.startswith(("can ", "could ", "would ", "will "), start) for start, _ in frames)
    return text.strip(_BREAKS).removesuffix("?" if asked else "")


def _joined(text: str, piece: str) -> str:
    text, piece = text.rstrip(), piece.lstrip()
    if piece[:1] in _BREAKS:
        return text.rstrip(_BREAKS) + piece
    return f"{text} {piece}" if text[-1:].isascii() and piece[:1].isascii() else text + piece
