"""Whether a further phrase joins the schedule or stays in the text. None means that it may do either."""

import re

from sched_core.model.duration import DAY, HOUR
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Clock, DatePart, Day, Lasting, Mark, MonthDays, Offset, Relative, Token
from sched_core.when.grammar.scan.chinese.words import WEEK
from sched_core.when.grammar.scan.english.words import SUBJECT
from sched_core.when.grammar.select.layout import EVE_FROM, EVERY, GOVERNS, Layout, Place
from sched_core.when.grammar.select.phrases import BLANK, PUNCTUATION, Phrase
from sched_core.when.reading import Reason, Refusal

_RUNS_ON = re.compile(r"(?:\bin (?:...)?|[^ -~]...)$")  # up to a zone's first three characters
_SETS = re.compile("zone[ :=]|tz|时区")  # a setting: "run it with TZ=UTC"
# A bound that may be the work's: "jobs running | for 2 hours", "contracts | ending May 1", "and retry | up to 3 times".
_OF_THE_WORK = re.compile(
    r"[^su' ]s (?:(?:not |still )?(?:[a-z]+(?:ed|ing)|idle|open) \|for |\|ending)|(?:remaining|left) \|until "
    r"| and [a-z]+ \|(?:up to|at most) |\b(?:re)?try[a-z ]* \|\S+ times"
)
_AN_OBJECT = re.compile(r"[a-z] (?!(?:at|me|us|on|over|through|out|up) )[a-z]+ $")
# An end that is its own subject's: "we don't go back | until Monday", "tell them I | stop on Friday".
_HAS_A_SUBJECT = re.compile(rf"(?<!sure )(?<!so )\b{SUBJECT} [a-z]+n'?t [a-z ]+$|\btell .* {SUBJECT} $")
_DENIES = re.compile(r"\b(?:not?|never)\b|n't")
_PAST = re.compile(r"(?:from )?the (?:previous|last \d+) [a-z]+s?\b(?! of)")
_EACH_WEEKDAY = re.compile(f"每个?{WEEK}[一二三四五六日天]+开始")
# A weekend that the deed prepares for, or that a clause of the text speaks of.
_ITS_WEEKEND = re.compile(rf"(?:for the|\b(?:{SUBJECT}|who) (?:is|are|am) .*(?:this|next)) weekend$")
_ASKS_AGAIN = re.compile("(?:[当那]天)?再?提醒我?(?:就[行好])?。?$")  # 9点提醒我办签证下周二 | 提醒
_MOVED_TO = re.compile(
    r"(?!.*(?:\b(?:not|might|may|could|if)\b|n't|[没不]|可能))[^,]*"
    r"(?:(?:moved|pushed|shifted|rescheduled|changed|delayed|postponed)(?: back| up| forward)? to |[改调挪推延]迟?到)"
)
_DOSES = 6 * HOUR  # from this beat on, "after meals" says how and not when
# What follows these has a time of its own.
_TELLS = re.compile(
    r" (?:i|we|he|she|they)'| (?:before|when) |\b(?:ask|tell)(?! (?:me|us|for|about)\b)(?: \S+){1,2} to [a-z]|告诉|通知"
    r"|\bwhy\b|为什么|\bask .* (?:if|whether) "
)


class Joiner(Layout):
    def may_join(self, days: Phrase, schedule: Phrase) -> bool | None:
        """Not if the text is about those days: "plan next week | every Sunday". True leaves it to the other rules."""
        before = self.wordless[self.end if self.frame.reminder else 0 : days.start]
        ends_some_text = before.strip(f"{PUNCTUATION}我们在") and not self.text[: days.start].rstrip().endswith(",")
        starts = self.text.startswith(("start", "begin", "从"), days.start)
        if starts or days.is_timed or not (ends_some_text and schedule.names_its_rounds and days.end <= schedule.start):
            return True
        if days.repeats and len(days.parts) == 1:  # 汇总每周销量，每周一
            is_a_name = days.end < schedule.start and self.wordless[days.end].isalpha()
            return not (is_a_name and days.period == schedule.period)
        if days.parts[0] is Mark.BY and days.tokens[1:] and Phrase(days.tokens[1:]).is_a_stretch:
            return False  # "file taxes by April | every Sunday"
        if days.looks_back or (_PAST.match(self.text, days.start) and not self.frame.reminder):
            return False
        is_another_weekday = len(days.parts) == len(days.weekdays) == 1 and days.weekdays[0] not in schedule.weekdays
        if not (days.is_a_topic or (is_another_weekday and schedule.weekdays and Mark.EVERY in schedule.parts)):
            return True
        if days.describes(self.text) or GOVERNS.search(self.unframed, 0, days.start):
            return False
        return None if is_another_weekday else self._may_bound(days, schedule)

    def _may_bound(self, days: Phrase, schedule: Phrase) -> bool | None:
        """The same for days that nothing ties to the text. A prompt's are often those to work on."""
        aheads = [part.ahead for part in days.parts if isinstance(part, Day | Relative)]
        if Mark.FROM in days.parts and aheads:  # "from today" says nothing as a start
            return self.frame.reminder or any(aheads)
        units = [part.rough_seconds for part in days.parts if isinstance(part, Relative)]
        is_needed = days.has(parts.Months) and parts.Interval(parts.ONE_YEAR) in schedule.parts
        if is_needed or days.end == schedule.start or (any(aheads) and isinstance(schedule.parts[0], MonthDays)):
            return True  # 给我下周每天发, "next month on the 1st of every month"
        is_one_day = days.has(Day) and DAY <= schedule.period <= 7 * DAY and not self.frame.reminder
        if is_one_day or units == [schedule.period]:  # as a bound it would leave one run
            may_start = "," in self.text[days.end : schedule.start] or re.search("start|begin|开始", self.wordless)
            has_an_object = _AN_OBJECT.search(self.wordless, self.end, days.start)  # "pay rent | next month"
            return None if any(aheads) and (may_start or (has_an_object and not is_one_day)) else False
        return self.frame.reminder or None

    def completes(self, schedule: Phrase, phrase: Phrase, place: Place) -> bool | None:
        """Whether the phrase joins a schedule that stands in that place. None: it may or may not."""
        own, earlier = self.places[phrase], phrase.end <= schedule.start
        closes, is_clause = phrase in self.closing, phrase in self.clauses
        if phrase.is_a_subject(self.text, schedule):
            if schedule.repeats:  # "daily at 7, Sunday is off"
                raise Refusal(Reason.LEFT_OVER, self.sentence.typed_between(phrase.start, len(self.text)))
            return False if schedule.is_dated else None
        counts_them = isinstance(phrase.parts[0], parts.Count) and {*phrase.parts[1:]} <= {*schedule.parts}
        if counts_them and closes and schedule.repeats and self.frame.reminder:
            return None  # "every Monday to pay for the next 5 Mondays"
        if schedule.clashes(phrase) or phrase.looks_back:  # unless the frame says the same: "a daily reminder"
            return self.start <= phrase.start < self.end and all(part in schedule.parts for part in phrase.parts)
        may_end_a_name = phrase.is_a_bare_word(self.text) or (self.sentence.language == "zh" and not is_clause)
        if own is Place.FREE and may_end_a_name and not earlier and all(p in schedule.parts for p in phrase.parts):
            return False  # "on Tuesday, shop for Taco Tuesday"
        is_of_no_use = schedule.contradicts(phrase) or (len(schedule.times) == 1 and phrase.has(parts.Period))
        if schedule.has(Clock) and not phrase.is_dated and is_of_no_use and self.is_aside(phrase, schedule):
            return False  # "at 8pm, charge it so I can mow in the morning"
        is_soon = schedule.has(Offset) and schedule.is_timed and not (schedule.has(Clock) or schedule.repeats)
        if is_soon and phrase in self.stated and all(isinstance(part, parts.Period) for part in phrase.parts):
            return False  # 早上没起来，过5分钟叫我
        if self._is_an_events_hour(phrase, schedule) or (schedule.has(parts.Shift) and self._gives_way(phrase)):
            return False
        if own >= Place.TIED:
            return self._unties(schedule, phrase, place)
        schedule, phrase = schedule.less_bounds_of(phrase), phrase.less_bounds_of(schedule)
        if schedule.repeats and len(phrase.tokens) == 1 and phrase.has(parts.Interval) and not phrase.beat:
            is_an_object = self.text.endswith("for ", 0, phrase.start) and schedule.has(parts.Weekdays)
            return earlier or (closes and not is_an_object)  # "every Monday at 9 weekly sync"
        # Chinese puts the day first, so in 8点提醒我明天带伞 the day belongs to the task.
        is_english = self.sentence.language == "en"
        follows_on = own is Place.ASKED and (is_english or not schedule.is_timed or phrase.beat)
        nags = phrase.beat and self.sentence.nagging  # "at 8 take it, every 5 minutes until I confirm"
        is_a_complaint = phrase in self.stated and self.text[phrase.start : phrase.end] == "天天"
        if is_a_complaint and self.wordless[self.end :].strip(PUNCTUATION):
            return None  # 孩子天天咳嗽，3点提醒我挂号
        follows_text = self.wordless[: schedule.start].strip(PUNCTUATION)
        is_at_odds = follows_text and schedule.has(Clock) and schedule.contradicts(phrase)
        if earlier and (is_at_odds or self._may_be_its_eve(phrase, schedule)):
            return None  # 今晚有客人来4点提醒我买菜
        if earlier and follows_text and place is Place.ASKED and self._may_be_an_events_hour(phrase, schedule):
            return None
        if earlier or follows_on or nags:
            return True
        if own is Place.NOUN:  # 3点提醒我中秋礼盒下单, "tomorrow at 2pm quarterly review"
            may_name = phrase.has(parts.CalendarDay) or (phrase.has(parts.Interval) and schedule.has(Day))
            return None if schedule.is_timed and not schedule.repeats and may_name else True
        if schedule.repeats and phrase.has(DatePart | Offset) and not phrase.repeats:  # "monthly, pay it on the 5th"
            # These may narrow it: "every hour to stretch on Sunday", "remind me daily to take pills this week".
            is_daily = self.frame.reminder and schedule.period < 2 * DAY
            is_a_span = is_daily and (
                Mark.TO in phrase.parts or not phrase.has(Day | MonthDays | parts.Weekdays | Offset)
            )
            may_describe = not (is_english or closes or self.text.endswith(("在", "于"), 0, phrase.start))
            if may_describe and phrase.is_a_stretch and schedule.period <= 7 * DAY:
                return False  # 每周一催2月货款
            if self.text.startswith(("至今", "以来"), phrase.end):
                return False  # it looks back: 每周一汇总1月至今的销售额
            is_stated = schedule.has(MonthDays) or self.text.endswith(("starts ", "begins ", "ends "), 0, phrase.start)
            is_a_remark = is_stated and self.frame.reminder and not self.text.startswith("during", phrase.start)
            if is_a_remark and phrase.is_a_stretch and not is_clause and schedule.period < 360 * DAY:
                return False  # "on the 1st of each month, pay the rent my lease is up in August"
            may_narrow = None if closes and (schedule.beat or is_a_span) else False
            return is_clause or (schedule.period > DAY and not phrase.has(Day | Relative | Offset)) or may_narrow
        if place is Place.ASKED and schedule.has(parts.Weekdays | MonthDays) and phrase.has(Relative | parts.Months):
            may_date = schedule.has(MonthDays) and (is_english or closes)
            return is_clause or (None if may_date else False)  # "on Friday, book the trip next week"
        if not schedule.is_timed:  # "remind me on Friday to send it at 4pm"
            said = self.wordless[schedule.end : phrase.start].strip()
            is_an_event = self.frame.leads_to_an_event(schedule)
            if is_an_event and phrase.contradicts(schedule) and self.text.endswith("pm", 0, phrase.end):
                return False
            is_an_event |= self.text.startswith(("那场", "那趟", "那班"), phrase.end)
            is_told = (
                (is_an_event or _TELLS.search(said))
                and not (schedule.repeats or is_clause)
                and (is_english or not closes)
            )
            # In 周五提醒我写每周总结 the repetition may be part of a name.
            is_a_name = phrase.repeats and own is Place.FREE and not (is_english or closes or phrase.is_timed)
            is_told = is_told and (phrase.repeats or phrase.has(Clock))
            if is_a_name or is_told or (phrase.has(Clock) and phrase.contradicts(schedule)):
                return None
            return phrase.is_timed or phrase.repeats or closes
        if phrase.repeats and schedule.has(Day | Relative | Offset):  # "tomorrow at 8 plan what to do every day"
            return is_clause or (None if closes and self.text.startswith("repeat", phrase.start) else False)
        is_a_date = schedule.has(parts.Months) and schedule.has(MonthDays) and not schedule.has(Mark | parts.Interval)
        if closes and is_a_date and any(isinstance(part, parts.Interval) and part.length.days for part in phrase.parts):
            return is_clause or None  # "on May 5 at 9 start to water it daily"
        days_ahead = any(part.length.rough_seconds >= DAY for part in phrase.parts if isinstance(part, Offset))
        is_the_deeds = self.frame.reminder and len(self.wordless[: phrase.start].split()) <= 3
        if closes and days_ahead and is_the_deeds and not (schedule.is_dated or phrase.is_timed):
            return None  # "remind me at 9am to call in two weeks"
        is_vague = phrase.has(parts.Vague) and (schedule.repeats or not phrase.repeats)
        is_settled = schedule.has(Offset) and not (schedule.has(Clock) and {*map(type, phrase.parts)} == {parts.Period})
        if is_settled or phrase.has(Offset) or is_vague or (phrase.beat and Mark.TO not in schedule.parts):
            return False
        if phrase.has(DatePart) and not schedule.is_dated and not is_clause:
            is_amid = not (is_english or closes) and self.wordless[self.end : phrase.start].strip(PUNCTUATION)
            is_its_object = is_amid or self.text.endswith(" for ", 0, phrase.start)
            if phrase.repeats and is_its_object and self.frame.reminder and place is Place.ASKED:
                return None  # 7点提醒我设置每月1号自动还款
            is_a_round = phrase.repeats and not _ITS_WEEKEND.search(self.text, schedule.end, phrase.end)
            closes |= _ASKS_AGAIN.match(self.text, phrase.end) is not None
            return is_a_round or (None if is_english or closes else False)  # "at 8pm remind me to plan tomorrow"
        says_every = is_english and self.text.startswith(EVERY, phrase.start) and self.frame.lead != "about"
        if says_every and self.frame.reminder and not (closes or schedule.is_dated or phrase.beat):
            return None  # "at 7am to take it every day with food"
        some_days = phrase.has(parts.Weekdays) and parts.Weekdays(parts.WORKING_WEEK) not in phrase.parts
        is_bare = not (is_clause or self.text.startswith(EVERY, phrase.start) or phrase.is_timed)
        is_each_morning = Mark.EVERY in schedule.parts and not (schedule.has(DatePart) or self.frame.reminder)
        is_daily = is_each_morning or parts.Interval(parts.ONE_DAY) in schedule.parts
        if closes and some_days and is_bare and (is_daily or _DENIES.search(self.wordless, schedule.end, phrase.start)):
            return None  # they may as well be the days to leave out: "every day at 9 standup ignore weekends"
        return closes and (not schedule.beat or phrase.repeats or Mark.TO in phrase.parts)

    def _is_an_events_hour(self, phrase: Phrase, period: Phrase) -> bool:
        """As it is in "the exam is on Friday at 11, remind me in the morning", and outside that part of the day."""
        is_told = phrase.end <= self.frame.head and self.told
        if not (is_told and phrase.times and period.has(parts.Period)) or period.is_timed or period.repeats:
            return False
        is_later = phrase in self.stated and phrase.is_whole and all(usual < phrase.times[0] for usual in period.times)
        return is_later or (phrase.has(Clock) and phrase.contradicts(period))

    def _may_be_an_events_hour(self, phrase: Phrase, period: Phrase) -> bool:
        """As in "concert at 7, remind me on Friday morning". An hour to get up at is the request's own."""
        is_open = period.has(parts.Period) and not (period.is_timed or period.repeats)
        is_told = phrase.has(Clock) and phrase.end <= self.frame.head
        return is_open and is_told and not re.search(r"起床| up\b", self.wordless[: self.frame.head])

    def _may_be_its_eve(self, day: Phrase, schedule: Phrase) -> bool:
        """With no comma, the day may still be an event's: "early start tomorrow remind me at 10pm to go to bed"."""
        is_evening = min(schedule.times, default=0) >= EVE_FROM and not (schedule.is_dated or schedule.has(parts.Shift))
        event = self.wordless[0 if self.sentence.language == "en" else day.end : self.start]
        has_both = event.strip(PUNCTUATION) and self.wordless[self.end :].strip(PUNCTUATION)
        return bool(has_both) and is_evening and Day(1) in day.parts and day.end <= self.frame.head

    def _unties(self, schedule: Phrase, phrase: Phrase, place: Place) -> bool | None:
        """A tied phrase is the text's, unless the schedule is not sure of its own place, or lacks its clock time."""
        if schedule.has(parts.Shift):  # "10 minutes before" needs the event's time
            return phrase.has(DatePart) or not self.starts_a_name(phrase)
        if self.starts_a_name(phrase):
            return self._dates_its_event(schedule, phrase, place)
        if (
            schedule.repeats
            and phrase.is_dated
            and Mark.TO in phrase.parts
            and self.text.endswith("for ", 0, phrase.start)
        ):
            return None  # "feed the cat for May 3 to May 6" bounds it, unlike "find flights for May 3 to May 6"
        lacking = not schedule.is_dated if phrase.is_dated and not phrase.is_timed else not schedule.is_timed
        lacking |= schedule.period > DAY and schedule.repeats and phrase.has(MonthDays)
        if not lacking or (schedule.has(parts.Period) and schedule.is_dated and place is Place.ASKED):
            return False
        if phrase.end <= schedule.start:  # "prepare for tomorrow's exam at 8pm"
            is_owned = self.text[phrase.end] == "'" or self.text.endswith("the ", 0, phrase.start)
            # 准备明天的早饭，晚上9点提醒我
            is_its_eve = Day(1) in phrase.parts and min(schedule.times, default=0) >= EVE_FROM
            is_an_object = phrase.start > self.end or (is_its_eve and self.text[: phrase.start][-1:] not in "我们,")
            is_owned |= is_an_object and self.text[phrase.end] == "的" and "," in self.text[: schedule.start]
            is_owned |= phrase in self.stated and not self.frame.reminder  # "… for tomorrow. Run this at 6pm"
            return None if is_owned and self.frame.lead in ("to", "") else True
        if self.places[phrase] is Place.REPORTED and place < Place.TIED:  # unless only a rhythm was asked for
            return None if phrase.is_timed and schedule.repeats and not schedule.has(DatePart) else False
        if place is Place.ASKED:
            is_its_reason = phrase.is_dated and self.text.endswith(("叫我,", "叫醒我,"), 0, phrase.start)  # 周六的飞机
            may_time_it = phrase.is_timed and not (self.frame.span or (schedule.repeats and schedule.period < 2 * DAY))
            return None if is_its_reason or may_time_it else False
        return True if phrase.is_timed and not self.frame.lead else None

    def _gives_way(self, old: Phrase) -> bool:
        """As the first time does in "the 3pm call moved to 4pm". Refused if the new one leaves some of it unsaid."""
        for new in (p for p in self.phrases if p.end <= self.frame.head and p.clashes(old)):
            if _MOVED_TO.fullmatch(self.wordless, old.end, new.start):
                has_a_half = new.has(parts.Period) or any(isinstance(p, Clock) and p.half for p in new.parts)
                if (old.is_dated and not new.is_dated) or (old.is_timed and not has_a_half):
                    raise Refusal(Reason.TWO_READINGS)
                return True
        return False

    def _dates_its_event(self, schedule: Phrase, day: Phrase, place: Place) -> bool | None:
        """Whether a day that starts a name is the schedule's too: "my Monday class at 3pm"."""
        is_its_day = day.has(parts.Weekdays) and self.text.endswith(("my ", "our "), 0, day.start)
        is_its_day |= self.frame.lead in ("about", "of") and "'" in self.text[day.end : schedule.start][:1]
        if is_its_day and (not schedule.is_dated or schedule.lacks_its_weekday):
            return True if self.frame.lead not in ("to", "") else None
        if schedule.is_dated or day.end > schedule.start or not day.has(parts.Weekdays):
            return False
        opens = day.start == 0 and self.text.startswith("'s ", day.end)  # "Friday's demo at 3pm"
        # It may follow its event or deed: "half day friday pick up at 1pm", "call mom sunday ask about the recipe".
        is_late = _AN_OBJECT.search(self.wordless, self.end, day.start) or self.text.startswith("this ", day.start)
        is_loose = is_late and not day.describes(self.text)
        follows = is_loose and len(day.weekdays) == 1 and self.text.endswith("day", 0, day.end)
        return None if opens or follows or place is Place.TIED or self.frame.lead in ("about", "of", "for") else False

    def limits(self, schedule: Phrase, phrase: Phrase) -> bool | None:
        """The same for a bound, which is the text's in "arrive 10 minutes early" and "mail from today"."""
        own, is_shift = self.places[phrase], phrase.has(parts.Shift)
        if phrase in self.stated and schedule.is_whole and not (schedule.repeats or phrase.has(parts.Limit)):
            return False  # "it is open till 10, remind me tomorrow at 8"
        starts = self.text.startswith("from", phrase.start) or Mark.ONWARDS in phrase.parts
        has_begun = starts and phrase.end <= self.frame.head and re.search("了| been ", self.wordless[: self.start])
        if has_begun and not phrase.has(Day | Relative | Offset | Clock):
            return None  # the day may be past: 我从5号开始吃药了，每天8点提醒我
        is_days = any(map(parts.shifts_days, phrase.parts))
        may_be_the_deeds = (is_days and schedule.repeats) or (is_shift and schedule.has(Clock) and not self.told)
        if own is Place.ASKED and may_be_the_deeds and phrase.start > self.frame.head > 0:
            return phrase in self.closing or self.sentence.language == "en" or None  # 每周五提醒我提前一天备课
        if own is Place.ASKED or (own >= Place.TIED and not (is_shift and not schedule.repeats)):
            return own is Place.ASKED
        lastings = [part for part in phrase.parts if isinstance(part, Lasting)]
        if lastings and schedule.has(Lasting) and " then " in self.text[schedule.end : phrase.start]:
            return False  # it is the next stage's: "two for 3 days then one for 3 days"
        if phrase.end <= schedule.start:  # "keep backups for 30 days every night" is no bound
            outlasts = any(each.length.rough_seconds > schedule.period for each in lastings)
            is_nightly = not schedule.is_dated and any(each.period for each in lastings)
            may_repeat = schedule.repeats or is_nightly or Mark.FROM in schedule.parts
            is_long = self.frame.reminder and outlasts and may_repeat
            may_bound = None if is_long or self.text.startswith(("for the next", "for next"), phrase.start) else False
            return not (lastings and self.wordless[: phrase.start].strip()) or may_bound
        clocks = [other.start for other in self.phrases if other.has(Clock)]
        if is_shift and not schedule.repeats and min(clocks, default=0) > phrase.end and phrase not in self.closing:
            return None  # "remind me tomorrow to leave 30 minutes before my flight at 3pm"
        apart = phrase in self.clauses or BLANK.fullmatch(self.unframed, schedule.end, phrase.start) is not None
        is_another_day = len(schedule.weekdays) == 1 and phrase.weekdays and schedule.weekdays[0] not in phrase.weekdays
        is_after_text = self.wordless[schedule.end : phrase.start].strip(PUNCTUATION)
        if is_another_day and is_after_text and schedule.period > DAY and phrase.parts[0] is Mark.EXCEPT:
            return False  # "every Monday count the hours, excluding weekends"
        ends_the_deed = phrase.has(Clock) and schedule.has(Clock) and not (schedule.beat or phrase.is_dated)
        if is_shift and not self.frame.span and self.text.startswith(("帮我", "给我", "让我"), phrase.end):
            return None  # 2点面谈提前一小时帮我列提纲
        if phrase not in self.closing or ends_the_deed:  # "daily at 8, study until 10"
            return False
        if phrase.parts[0] is Mark.UNTIL and _HAS_A_SUBJECT.search(self.text, schedule.end, phrase.start):
            return False
        if is_shift and not apart:  # it may move an event's time: "the game is at 7, remind me to leave an hour before"
            return None if self.wordless[: schedule.start].strip() else False
        if not apart and self.text.startswith(("from", "从"), phrase.start):
            is_ahead = any(isinstance(part, Day | Relative) and part.ahead > 0 for part in phrase.parts)
            is_a_span = Mark.TO in phrase.parts and schedule.period <= 7 * DAY
            is_a_date = is_ahead or (phrase.has(MonthDays) and (phrase.has(parts.Months) or is_a_span))
            may_start = self.frame.reminder or (is_ahead and phrase.parts[-1] in (Mark.ONWARDS, Mark.FILLER))
            may_bound = None if is_a_date and may_start and schedule.repeats else False
            return (schedule.beat > 0 and Mark.TO in phrase.parts) or phrase.parts[-1] is Mark.ENDS or may_bound
        may_be_the_works = _OF_THE_WORK.search(f"{self.text[: phrase.start]}|{self.text[phrase.start :]}")
        if may_be_the_works and schedule.repeats and not (apart or self.frame.reminder):
            return None
        is_a_bare_count = re.fullmatch(r"\w+ times|twice", self.text[phrase.start : phrase.end])
        if is_a_bare_count and schedule.beat and self.frame.lead == "to" and not apart:
            return None  # "every hour to blink 20 times"
        match phrase.parts if schedule.repeats and not (apart or schedule.beat) else None:
            case [_, Clock(), Mark.TO, Clock()] if not self.frame.reminder:
                return None  # "every Monday find free slots between 2 and 5"
            case [Lasting(length)] if length.rough_seconds > schedule.period and not self.frame.reminder:
                return None  # "every day at 8 mute the channel for 3 days"
            case [parts.Count()] if self.text.startswith(("times", "twice"), phrase.end - 5):
                return None  # "daily, do squats 20 times"
        may_be_a_course = any(apart or not (each.period or each.length.months) for each in lastings)
        if may_be_a_course and self.frame.reminder and not schedule.repeats:
            # 明天9点提醒我吃药，连续5天 may say how long the deed takes.
            return False if self.is_text(phrase.tokens[0], phrase, schedule) else None
        typed = self.sentence.typed[: self.sentence.origins[phrase.start] + 3]
        if phrase.has(parts.Zone) and not apart and (_RUNS_ON.search(typed) or _SETS.search(self.text, *phrase.span)):
            return None  # it may be the task's: "list my meetings in Pacific time", 告诉我纽约时间
        return schedule.repeats or is_shift or phrase.has(parts.Zone)

    def _is_a_course(self, token: Token, length: parts.Length, phrase: Phrase, schedule: Phrase) -> bool:
        """Whether some days make one time a course of runs. After the text, they may be the event's."""
        if length.months and token.trust is not parts.Trust.FIRM:
            return False  # "renew the gym, 12 months"
        is_first = BLANK.fullmatch(self.wordless, 0, max(token.start, self.frame.head)) is not None
        is_first |= self.text.startswith("wake") and token.end <= self.end  # "wake me" is frame and text alike
        comes_first = is_first and phrase.has(Clock) and self.frame.lead in ("to", "")
        is_a_prompt = not (self.frame.reminder or BLANK.fullmatch(self.wordless))
        if comes_first and is_a_prompt and schedule.is_dated and not schedule.has_a_start:
            # It may as well be the deed's: "tomorrow at 6pm for 2 days, turn on my auto-reply".
            raise Refusal(Reason.LEFT_OVER, self.sentence.typed_between(*token.span))
        if comes_first or (self.frame.lead == "to" and self.frame.head < token.start < self.end):
            return True
        if schedule.has(parts.Weekdays) and Mark.FROM not in phrase.parts:
            return length.rough_seconds > 7 * DAY
        return phrase in self.clauses or Mark.FROM in schedule.parts or not schedule.is_dated

    def is_text(self, token: Token, phrase: Phrase, schedule: Phrase) -> bool:
        """Whether it is a word at the phrase's edge that such a schedule has no use for, as in 9点开始写."""
        match token.part if token in (phrase.tokens[0], phrase.tokens[-1]) else None:
            case Lasting(length, period) if not schedule.repeats:
                may_run = length.rough_seconds > DAY and (period or schedule.has(Clock | parts.Period))
                return not (may_run and self._is_a_course(token, length, phrase, schedule))
            case Lasting() if (
                self.text.startswith("未来", token.start) and phrase.start < token.start and not token.listed
            ):
                if not self.frame.reminder and self.wordless[token.end : token.end + 1].isalpha():  # 8点未来三天天气
                    raise Refusal(Reason.LEFT_OVER, self.sentence.typed_between(*token.span))
            case Lasting(length):
                one_run = length.rough_seconds <= schedule.period  # "every Sunday, meal prep for 5 days"
                if one_run and length.rough_seconds > DAY and token != phrase.tokens[0]:
                    raise Refusal(Reason.TWO_READINGS)
                return one_run
            case parts.Count() | Mark.ENDS:
                return not schedule.repeats and token.part != parts.Count(1)
            case Mark.ONWARDS:
                # In 每周五开始大扫除 it is the deed that starts.
                is_weekly = _EACH_WEEKDAY.fullmatch(self.text, phrase.start, token.end)
                after_a_date = Mark.FROM in phrase.parts or (isinstance(phrase.parts[-2], DatePart) and not is_weekly)
                dated = phrase.has(Day | Relative | MonthDays) and not phrase.repeats
                return not (schedule.repeats and (schedule.beat or after_a_date or dated))
            case Mark.FILLER if token.trust is parts.Trust.NOUN:
                word_follows = self.unframed[token.end : token.end + 2].strip()[:1].isalnum()
                is_a_festival = self.text.endswith("节", 0, token.end)  # 10月1日国庆节
                return is_a_festival or (word_follows and not isinstance(phrase.parts[-2], DatePart))
            case parts.Period() if re.search(r"\d ?[ap]m $", self.text[: token.start]):
                return Phrase([token]).is_noun(self.text)  # "7am morning briefing"
            case Relative(_, 0) as now if len(phrase.tokens) == 1 and schedule.repeats and phrase not in self.closing:
                # It would leave one run: 本周总结每周五发.
                is_one_round = now.rough_seconds <= schedule.period
                return is_one_round and self.wordless[token.end : token.end + 2].strip()[:1].isalpha()
            case parts.Vague.EVENT:
                return schedule.is_timed and not 0 < schedule.beat < _DOSES
        return False
