"""Questions to whoever runs a command: prompts on stderr at a terminal, and lines of stdin from a script."""

import sys
from collections.abc import Sequence
from getpass import getpass

from sched_cli.views import output
from sched_cli.views.layout import bold, line, one_line
from sched_core.model.errors import BadInput
from sched_core.model.language import say
from sched_core.model.limits import check_text

_LONGEST_ANSWER = 16_384
_YES = ("y", "yes", "是", "是的")


class Asker:
    def __init__(self) -> None:
        self._is_present = sys.stdin is not None and sys.stdin.isatty()

    def ask(self, label: str, *, hidden: bool) -> str:
        prompt = f"{one_line(label)}: "
        if self._is_present and hidden:
            try:
                return getpass(prompt).strip()
            except EOFError:
                return ""
        if self._is_present:
            output.write(prompt, sys.stderr)
        typed = sys.stdin.buffer.readline(_LONGEST_ANSWER) if sys.stdin else b""
        if len(typed) == _LONGEST_ANSWER:
            raise BadInput(
                say("A line of input is over the limit of {limit:,} bytes", limit=_LONGEST_ANSWER),
                say("give one value a line"),
            )
        answer = typed.decode("utf-8-sig", "surrogateescape").strip()
        check_text(say("The input"), answer)
        return answer

    def choose(self, question: str, choices: Sequence[str]) -> int | None:
        if not self._is_present:
            return None
        numbers = [str(number) for number in range(1, len(choices) + 1)]
        listed = (line(bold(number), "  ", one_line(choice)) for number, choice in zip(numbers, choices, strict=True))
        output.show(listed, sys.stderr)
        label = say("{question} (1-{last}, or Enter for none)", question=question, last=len(choices))
        while answer := self.ask(label, hidden=False):
            if answer in numbers:
                return numbers.index(answer)
        return None

    def agrees(self, question: str) -> bool:
        return not self._is_present or self.ask(f"{question} [Y/n]", hidden=False).lower() in ("", *_YES)

    def confirms(self, question: str, subject: str) -> bool:
        """Unlike `agrees`, it takes silence for a no."""
        output.show([line(one_line(subject))], sys.stderr)
        return self.ask(f"{question} [y/N]", hidden=False).lower() in _YES

    def tell(self, *notices: str) -> None:
        output.notify(*notices)
