"""The task's own text: the sentence as typed, less the schedule and the framing."""

import re

from sched_core.when.grammar.choice import Choice
from sched_core.when.grammar.parts import Frame, Token
from sched_core.when.grammar.phrases import BLANK, PUNCTUATION, blanked
from sched_core.when.grammar.scanner import Sentence

_BREAKS = " \t\r\n\u3000,;:，；：、"
_QUESTIONS = ("can ", "could ", "would ", "will ", "能", "可", "你能", "你可")
_NOTHING = re.compile(r"[\s,.;:!?，。；：！？、()（）\[\]【】~～–—-]*")
_BEFORE_A_TIME = re.compile(
    r"(?:(?<![现現存正所关關对對由])[在于於]|大约|大約|大概|\b(?:at|about|once)|^(?:on |on the |the |到)"
    r"|[(（\[【])\s*$",
    re.I,
)
_AFTER_A_CUT = re.compile(r"^\s*(?:[)）\]】]|[.!?。！？]+(?!\w*[a-z])|[–—-]\s|就(?![寝诊医餐]))", re.I)
_AFTER_FRAMING = re.compile(r"^(?:(?:to|that|about|of)\s+|的)", re.I)
_CONDITION = re.compile(r"\b(?:if|unless)\b|如果|若|要是|一旦|就$|则$")


def remainder(sentence: Sentence, choice: Choice) -> tuple[str, bool]:
    """The text, and whether it was asked for as a reminder."""
    rest = blanked(sentence.plain, [*choice.spans, *((token.start, token.end) for token in choice.frames)])
    cuts, reminder = [], False
    for token in choice.frames:
        if not isinstance(frame := token.part, Frame):
            continue
        if _is_framing(token, frame, rest, choice):
            cuts += [] if frame.kept else [(token.start, token.end)]
            reminder |= frame.reminder
    return _cut(sentence, choice, cuts), reminder


def _is_framing(token: Token, frame: Frame, rest: str, choice: Choice) -> bool:
    """Framing opens or closes the sentence. Reminder wording may also touch the time or start a clause."""
    before, after = rest[: token.start], rest[token.end :]
    if frame.opens and BLANK.fullmatch(before):
        return True
    gaps = (rest[min(end, token.end) : max(start, token.start)] for start, end in choice.spans)
    if frame.reminder and any(BLANK.fullmatch(gap) for gap in gaps):
        return True
    if not frame.closes or (frame.reminder and _CONDITION.search(before)):
        return False  # 库存不足就提醒我 is work to be done
    return not after.strip(PUNCTUATION) or (frame.reminder and before.rstrip().endswith((",", ".", "。")))


def _cut(sentence: Sentence, choice: Choice, frames: list[tuple[int, int]]) -> str:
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
    asked = any(sentence.plain.startswith(_QUESTIONS, start) for start, _ in frames)
    return text.strip(_BREAKS).rstrip("?？" if asked else "")


def _joined(text: str, piece: str) -> str:
    text, piece = text.rstrip(), piece.lstrip()
    if piece[:1] in _BREAKS:
        return text.rstrip(_BREAKS) + piece
    return f"{text} {piece}" if text[-1:].isascii() and piece[:1].isascii() else text + piece
