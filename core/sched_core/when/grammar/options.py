"""Words that are no sentence, as an option takes them: a length, some hours, a day."""

from contextlib import suppress

from sched_core.model.duration import HOUR
from sched_core.model.language import language_of
from sched_core.when.grammar.parts import (
    Clock,
    DatePart,
    Day,
    Hours,
    Lasting,
    Length,
    Offset,
    Relative,
    TimePart,
    Token,
    WorkingDay,
    Year,
    Zone,
)
from sched_core.when.grammar.resolve.clocks import readings as halves
from sched_core.when.grammar.resolve.clocks import settle
from sched_core.when.grammar.resolve.planning import make_plan
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select.grouping import find_phrases
from sched_core.when.grammar.select.phrases import BLANK, Phrase, joined, masked
from sched_core.when.reading import Refusal


def length_in(text: str) -> Length | None:
    """Of words such as "3 days", which unlike "in 3 days" may mean the whole stretch."""
    sentence = Sentence.of(text)
    match sentence.tokens:
        case [Token(Lasting(length), start, end)] if BLANK.fullmatch(masked(sentence.plain, [(start, end)])):
            return length
    return None


def hours_in(text: str) -> list[int] | None:
    """The seconds of the day at which words such as "9am to 5pm" open and close, if they leave no doubt.

    One end may lack its am or pm if the nearest reading is in the other half of the day: "10pm to 8", not "8pm to 9".
    """
    lead = "从" if language_of(text) == "zh" else "from "
    sentence = Sentence.of(lead + text.removeprefix(lead))
    said = joined(find_phrases(sentence.plain, list(sentence.tokens)))
    with suppress(Refusal):
        plan = make_plan(said.tokens)
        clauses = *plan.groups, plan.whole, plan.start, plan.until, plan.excluded
        match [part for clause in clauses for part in clause.parts]:
            case [Hours(Clock(assumed=False) as opens, Clock(assumed=False) as closes)]:
                times = settle([opens, closes], waking=False, chinese=sentence.language == "zh")
                certain = [len(halves(clock)) == 1 for clock in (opens, closes)]
                crosses = len({time // (12 * HOUR) % 2 for time in times}) > 1
                if said.span == (0, len(sentence.plain)) and (all(certain) or (any(certain) and crosses)):
                    return times
    return None


def comes_round(text: str) -> bool:
    """As "Monday" and "9am" do. "Tomorrow" never does."""
    said = Phrase(Sentence.of(text).tokens)
    return said.has(DatePart | TimePart) and not said.has(Day | Relative | Offset | WorkingDay | Year)


def opening_zone(text: str) -> str | None:
    first = next(iter(Sentence.of(text.lstrip(" (")).tokens), None)
    return first.part.name if first and first.start == 0 and isinstance(first.part, Zone) else None
