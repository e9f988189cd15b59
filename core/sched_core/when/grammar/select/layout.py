"""Where each phrase stands: in the frame, among the text or in a clause about some event."""

import re
from bisect import bisect
from dataclasses import replace
from enum import IntEnum, auto

from sched_core.model.duration import DAY, HOUR
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import DatePart, Mark, Period
from sched_core.when.grammar.resolve.clocks import EARLIEST_RISE
from sched_core.when.grammar.scan.english.words import SUBJECT
from sched_core.when.grammar.scan.scanner import Sentence
from sched_core.when.grammar.select.frame import Frame
from sched_core.when.grammar.select.phrases import BLANK, FULL_STOP, OPENS_A_CLAUSE, PUNCTUATION, Phrase, masked

# After one of these a time belongs to the word before: "a table for 7pm", "it is due Friday", 改到周五.
GOVERNS = re.compile(r"(?:\b(?:for|about|of|to|than|is|are|was|be|due) |'s |[到至成为是的]|关于)$")
# After one of these comes what is said or asked, not when: "ask Sam if 3pm works".
REPORTS = re.compile(r"\b(?:if|whether|because|that|saying|why|how)\b|问|是否|是不是|如果|因为")
EVERY = ("every", "each", "每")
EVE_FROM = 19 * HOUR  # from then on, people get ready for the next day
_PAUSE = re.compile(f"[,;!。]|{FULL_STOP}(?= |$)| (?:so|because) ")
# A reason or an event follows these, and has its own time: "call him tomorrow since he leaves at 5pm".
_A_REASON = re.compile(rf" (?:before|since|while|because|(?:so|as)(?= {SUBJECT})) [a-z']+ (?!.* to )[a-z][^,]*$")
# The day after it is not the first deed's: "take my pills at 9pm and call the doctor tomorrow".
_ANOTHER_DEED = re.compile(r",? (?:and|then)(?: (?!(?:it|them|me|us) )\S+){2,} ")
_STOP = re.compile(f"[!?。]|{FULL_STOP}(?= )")
_THAT_DAY = re.compile("wake me|叫醒|起床|[当那]天")  # the request is for the day of the event
_A_REMARK = re.compile(r"[,.;(。] ?((?:(?:[a-z':]+ ){0,8}|[\u4e00-\u9fff:]{1,6})§+[为准算]*) *(?:$|[,.;!)。])")
_OF_TIME = re.compile(r"\btime(?:s|zone)?\b|时[间区]")
_SUBJECT = re.compile(rf" ?(?:because )?(?:(?:the|my|our|his|her|its)\b|{SUBJECT})")


class Place(IntEnum):
    """Where a phrase stands, from the surest place for a schedule to the least."""

    ASKED = auto()  # in the frame; with no frame, at the start
    FREE = auto()  # among the text, but tied to none of its words
    NOUN = auto()  # at the start, but it may describe what follows: "daily standup"
    TIED = auto()  # to a word of the text
    REPORTED = auto()  # in what is to be said or asked


class Layout:
    def __init__(self, sentence: Sentence, phrases: list[Phrase], frame: Frame) -> None:
        self.sentence, self.text, self.phrases, self.frame = sentence, sentence.plain, phrases, frame
        self.start, self.end = frame.span or (0, 0)
        self.unframed = masked(self.text, frame.cuts)  # the text and the times
        self.wordless = masked(self.unframed, [phrase.span for phrase in phrases])  # the text alone
        # A note may give each of its times a line. Beside a sentence's own time, such a line is a heading.
        lines = set(phrases) if all(sentence.is_a_line(*p.span) and not p.repeats for p in phrases) else set()
        self.closing = lines | {p for p in phrases if self.wordless[p.end :].lstrip(" )】")[:1] in ",.;!?。"}
        self.clauses = lines | {
            p for p in self.closing if self.text[: p.start].rstrip(" 大概").endswith(tuple(",;.。("))
        }
        pauses = [pause.start() for pause in _PAUSE.finditer(masked(self.text, [phrase.span for phrase in phrases]))]
        self.told = told = self.wordless[: frame.head].strip(PUNCTUATION)  # the text before the request
        # Before a whole time a clause needs no comma: it ends at the English request, or at a space after Chinese text.
        runs_on = told and sentence.language == "en" and all(at > frame.head for at in pauses)
        gaps = [frame.head - 1] if runs_on else [at for at in sentence.gaps if self.wordless[at - 1] != " "]
        wholes = [p for p in phrases if p.is_whole]
        # A day between some text and the request starts no name: "dentist friday remind me at 2pm".
        days = (p for p in phrases if runs_on and p.is_dated and p.is_noun(self.unframed))
        self.told_days = [p for p in days if len(self.wordless[: frame.head].rstrip()) < p.start < frame.head]
        if self.told_days:
            wholes += [p for p in phrases if p.has(parts.Clock | Period)]
        if runs_on and _SUBJECT.match(self.text):
            # After a subject a day will do, and so will an hour of the request's own, or any if the event is past.
            is_past = re.search(r"\b(?:took|had|[a-z]+ed)\b", told)
            wholes += [p for p in phrases if p.is_dated or p.has(Period)]
            wholes += [p for p in phrases if p.has(parts.Clock) and (is_past or p.end <= self.end)]
        pauses += [at for at in gaps if any(phrase.start >= at for phrase in wholes)]
        # Nor does one with a subject, after a day in the text: "call the bank friday they close at 5".
        in_the_text = (p for p in phrases if p.is_dated and self.wordless[self.end : p.start].strip(PUNCTUATION))
        pauses += [phrase.end for phrase in in_the_text if OPENS_A_CLAUSE.match(self.text, phrase.end)]
        self.edges = sorted([0, *pauses, len(self.text)])  # of the clauses
        # These are an event's, said in a clause before the request: "my flight is at 6pm, remind me".
        last_edge = self.edges[bisect(self.edges, frame.head) - 1]
        self.stated = {phrase for phrase in phrases if told and phrase.end <= last_edge} - self.clauses
        # A prompt may run to several sentences. Those after a whole repetition are for the agent.
        whole = (p.end for p in phrases if p.repeats and p.has(parts.Clock) and not p.beat)
        stop = _STOP.search(self.wordless, next(whole, len(self.text)))
        self.prose_from = stop.end() if stop and not frame.reminder else len(self.text)
        self.places = {phrase: self.place(phrase) for phrase in phrases}

    def place(self, phrase: Phrase) -> Place:
        if self._is_prose(phrase):
            return Place.REPORTED
        in_frame = self.start <= phrase.start and phrase.end <= self.end
        follows_words = self.wordless[: phrase.start].strip() != ""
        is_a_timer = self.text.startswith("后叫", phrase.end - 1)  # 刚上车50分钟后叫我11点到站
        if phrase.start < self.frame.head and not is_a_timer and (follows_words or self.text[phrase.end] == "."):
            in_frame &= not any(self.frame.head <= other.start < self.end for other in self.phrases)
        in_frame &= not any(phrase.end <= p.start < self.frame.head and p.clashes(phrase) for p in self.phrases)
        others = (p for p in self.phrases if p not in self.stated and not (p.only_limits or p.looks_back))
        # No stated phrase is among the others, so this recurses only once.
        gives_way = in_frame and follows_words and phrase in self.stated
        gives_way = gives_way and any(self.place(other) < Place.TIED for other in others)
        if gives_way or (phrase.describes(self.text) and not in_frame):
            return Place.TIED
        if in_frame or (not self.frame.span and BLANK.fullmatch(self.wordless, 0, phrase.start)):
            is_led = self.frame.lead and phrase.has(DatePart)  # "set reminder Friday to"
            return Place.NOUN if self.starts_a_name(phrase) and not is_led else Place.ASKED
        asks_to_repeat = any(self.text.startswith(EVERY, token.start) for token in phrase.tokens)
        if phrase in self.clauses or (asks_to_repeat and not self.text.endswith(" is ", 0, phrase.start)):
            return Place.FREE
        # "Remind me at 5pm the shop closes Friday" lacks only its "that".
        is_bare = self.end and not (self.frame.lead or self.text.endswith("remind", 0, self.end))
        states = self.frame.lead == "that" or (is_bare and _SUBJECT.match(self.text, self.end))
        follows_its_condition = self.text.endswith("就", 0, phrase.start) and self.text.startswith("提醒我", phrase.end)
        is_said = REPORTS.search(self.unframed, 0, phrase.start) and not follows_its_condition
        if (states and phrase.start > self.end) or is_said:
            return Place.REPORTED
        tied = GOVERNS.search(self.unframed, 0, phrase.start) or phrase.parts[0] is Mark.BY
        return Place.TIED if tied or self.starts_a_name(phrase) else Place.FREE

    def starts_a_name(self, phrase: Phrase) -> bool:
        return phrase.is_noun(self.unframed) and phrase not in self.told_days

    def _is_prose(self, phrase: Phrase) -> bool:
        """In a prompt's later sentences, only a bound, a whole time or a time that stands alone is the schedule's."""
        if phrase.start < self.prose_from or phrase.only_limits or phrase.is_whole:
            return False
        is_alone = phrase in self.clauses and not self.text.startswith(",", phrase.end)
        return not (is_alone or BLANK.fullmatch(self.wordless, self.prose_from))

    def remark_on_a_zone(self, phrase: Phrase, schedule: Phrase) -> Phrase | None:
        """The zone with its clause, if it may be the speaker's or someone else's: "call Bob, he's on Eastern time"."""
        if len(phrase.parts) > 1 or not phrase.has(parts.Zone) or schedule.has(parts.Zone) or phrase in self.clauses:
            return None
        found = _A_REMARK.search(masked(self.wordless, [phrase.span], "§"), schedule.end)
        if not (found and self.wordless[: found.start()].strip(PUNCTUATION)):
            return None
        is_the_tasks = self.places[phrase] >= Place.TIED and not _OF_TIME.search(self.text, *found.span())
        return None if is_the_tasks else Phrase([replace(phrase.tokens[0], start=found.start(1), end=found.end(1))])

    def is_aside(self, phrase: Phrase, schedule: Phrase) -> bool:
        """Whether one is an event's, and the other a deed's: "go to the bank on Friday, it shuts at 5"."""
        own, other = (self.edges[bisect(self.edges, at) - 1 :][:2] for at in (phrase.start, schedule.start))
        is_once = not (schedule.repeats or phrase.repeats or schedule.has(parts.Shift))
        stands_alone = phrase.is_timed or phrase.is_dated or schedule.contradicts(phrase)
        in_a_reason = is_once and stands_alone and _A_REASON.search(self.text, schedule.start, phrase.start)
        dates_it = is_once and phrase.is_dated and not (schedule.is_dated or phrase.only_limits)
        and_then = _ANOTHER_DEED.fullmatch(self.text, schedule.end, phrase.start)
        is_a_later_deed = dates_it and and_then and schedule.start > self.end
        is_an_events = phrase.is_a_subject(self.text, schedule) or self._is_prepared_for(phrase, schedule)
        if in_a_reason or is_a_later_deed or is_an_events:
            return True
        if own == other or BLANK.fullmatch(self.wordless, *own):
            return False
        is_stated = phrase in self.stated or (self.frame.reminder and _SUBJECT.match(self.text, own[0] + 1))
        is_daily = schedule.repeats and schedule.period == DAY and schedule.has(Period)  # "every evening"
        if is_stated and (schedule.is_whole or is_daily) and phrase.is_dated and not phrase.only_limits:
            return True  # "it shuts on Sundays, remind me daily at 9"
        if BLANK.fullmatch(self.wordless, *other):
            return False
        if schedule.repeats and phrase.end < schedule.start and phrase.is_a_stretch:
            return True  # "I fly next month, check fares daily" is before then, and other deeds are during it
        is_needed = any(each.repeats and not each.beat for each in (phrase, schedule)) or schedule.has(parts.Shift)
        if is_needed or phrase.only_limits or phrase.has(parts.Vague) or _THAT_DAY.search(self.text, *other):
            return False
        # An English event opens with its subject. A Chinese one has its verb after its time.
        has_subject = any(_SUBJECT.match(self.text, start + bool(start)) for start, _ in (own, other))
        has_verb = self.sentence.language == "zh" and self.frame.reminder and phrase not in self.closing
        return has_subject or has_verb or phrase in self.stated

    def _is_prepared_for(self, day: Phrase, hour: Phrase) -> bool:
        """As in "buy wine at 4 for the party tonight" and "pack at 9pm for the flight tomorrow"."""
        between = self.wordless[min(day.end, hour.end) : max(day.start, hour.start)]
        is_apart = between.strip(PUNCTUATION) or (self.told and day.end < hour.start)
        if hour.is_dated or day.repeats or not (is_apart and hour.times):
            return False
        if Period.EVENING in day.parts and len(hour.times) == 2:  # with no am or pm, it would be in the small hours
            return hour.times[0] // HOUR <= EARLIEST_RISE
        is_for_it = self.frame.reminder and re.match(" (?:for|before) (?:the|my|our) ", between) is not None
        return is_for_it and hour.times[0] >= EVE_FROM and day.parts == [parts.Day(1)]
