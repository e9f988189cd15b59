import random
import re
from itertools import pairwise, product

import pytest

from sched_core.model.errors import BadInput
from sched_core.model.instant import iso
from sched_core.model.language import language_of, speaking
from sched_core.when.describe import describe
from sched_core.when.reader import read_sentence
from sched_core.when.reading import TwoReadings
from sched_core.when.times import check_schedule
from tests.when.helpers import HERE, NOW, TZ, instant, json_lines, short, upcoming


def examples(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line.split(" => ") for line in lines if line and not line.startswith("#")]


def outcome(sentence):
    """A reading in the notation that the head of each example file explains."""
    try:
        reading = read_sentence(sentence, NOW, TZ)
    except BadInput as error:
        assert language_of(error.fix) == language_of(sentence), sentence
        return f"refused {error.code.upper()}"
    schedule = reading.schedule
    terms = [
        schedule.at and short(schedule.at),
        schedule.every and f"every {schedule.every}",
        "; ".join(schedule.cron),
        schedule.start and f"from {short(schedule.start)}",
        schedule.until and f"until {short(schedule.until)}",
        schedule.max_runs and f"x{schedule.max_runs}",
        schedule.workdays,
        schedule.tz != TZ and schedule.tz,
        "|",
        "!" * reading.reminder + reading.text,
    ]
    return " ".join(filter(None, terms))


@pytest.mark.parametrize("name", ["english.txt", "chinese.txt"])
def test_examples(name):
    misread = [(text, found) for text, expected in examples(name) if (found := outcome(text)) != expected]
    assert misread == []


@pytest.mark.parametrize("hour", range(1, 12))
def test_any_afternoon_hour_is_pm(hour):
    assert outcome(f"明天下午{hour}点") == outcome(f"tomorrow at {hour}pm")


def test_a_refusal_of_words_in_no_language_is_in_the_spoken_one():
    with speaking("zh"), pytest.raises(BadInput, match="已经过去了；请"):
        read_sentence("2001-01-01T09:30", NOW, TZ)


def first_runs(sentence, now):
    """The first two of each reading, or the code of the refusal."""
    try:
        readings = [read_sentence(sentence, now, TZ)]
    except TwoReadings as both:
        readings = both.readings
    except BadInput as error:
        return error.code
    return " or ".join(", ".join(map(short, upcoming(reading.schedule, now, 2))) for reading in readings)


@pytest.mark.parametrize(
    ("clock", "sentence", "runs"),
    [
        ("20:10", "晚上提醒我收衣服", "no_hour"),
        ("20:10", "remind me tonight to lock up", "no_hour"),
        ("12:05", "中午提醒我吃药", "no_hour"),
        ("19:50", "晚上提醒我收衣服", "03-11 20:00"),
        ("22:00", "下午提醒我取快递", "03-12 15:00"),
        ("10:20", "remind me in the morning to call", "03-12 09:00"),
        ("20:00", "remind me at 8:15 to turn off the oven", "03-12 08:15 or 03-11 20:15"),
        ("23:50", "12:15提醒我关火", "03-12 00:15 or 03-12 12:15"),
        ("20:00", "remind me at 08:15 to turn on the oven", "03-12 08:15"),
        ("20:00", "wake me at 8:15", "03-12 08:15"),
        ("21:00", "remind me at 8:15 to turn on the oven", "03-12 08:15"),
        ("10:20", "I took a pill at 8am, remind me 6 hours after", "03-11 14:00"),
        ("10:20", "the call is at 9am, remind me 30 minutes after", "03-12 09:30"),
        ("10:20", "give me a daily briefing at 7am", "03-12 07:00 or 03-12 07:00, 03-13 07:00"),
        ("10:20", "run a weekly check on Friday at 4pm", "03-13 16:00 or 03-13 16:00, 03-20 16:00"),
        ("10:20", "tomorrow 2pm quarterly review", "03-12 14:00 or 03-12 14:00, 06-12 14:00"),
        ("10:20", "remind me tonight about the flight at 6", "03-11 20:00 or 03-11 18:00"),
        ("10:20", "remind me tomorrow to tidy up before they come at 5pm", "03-12 09:00 or 03-12 17:00"),
        ("10:20", "查一下明天的天气，晚上8点发给我", "03-11 20:00 or 03-12 20:00"),
        (
            "10:20",
            "remind me daily at 8 to take my evening pills",
            "03-12 08:00, 03-13 08:00 or 03-11 20:00, 03-12 20:00",
        ),
    ],
)
def test_a_doubt_is_not_settled_in_silence(clock, sentence, runs):
    assert first_runs(sentence, instant(f"2026-03-11T{clock}")) == runs


@pytest.mark.parametrize(
    ("now", "sentence", "runs"),
    [
        ("2027-02-06T10:00", "腊月二十八到正月初七每天9点提醒我喂猫", "2027-02-07 09:00, 2027-02-08 09:00"),
        ("2027-02-06T10:00", "除夕到初六每天9点提醒我喂猫", "2027-02-07 09:00, 2027-02-08 09:00"),
        ("2026-02-19T10:00", "every day at 8am starting Chinese New Year", "02-20 08:00, 02-21 08:00"),
        ("2026-02-19T10:00", "从正月初二开始每天8点提醒我吃药，吃3天", "02-20 08:00"),
        ("2026-09-29T10:00", "中秋到国庆每天9点提醒我跑步", "09-30 09:00, 10-01 09:00"),
        ("2027-01-04T10:00", "every day at 9am from the 28th to the 5th", "2027-01-05 09:00"),
        ("2027-01-06T10:00", "every day at 9am from the 28th to the 5th", "2027-01-28 09:00, 2027-01-29 09:00"),
        ("2026-03-12T10:00", "every day at 9am from March 9 until Friday", "03-13 09:00"),
        ("2026-03-16T10:00", "every day at 8pm until Monday", "03-16 20:00, 03-17 20:00"),
        ("2026-03-16T10:00", "every day at 8pm until this Monday", "03-16 20:00"),
        ("2026-03-11T10:00", "every day at 6pm starting tomorrow until Thursday", "03-12 18:00"),
        ("2026-03-11T10:00", "every day at 9am starting in February", "2027-02-01 09:00, 2027-02-02 09:00"),
        ("2026-03-11T10:00", "从明年春节到清明每天9点提醒我", "2027-02-06 09:00, 2027-02-07 09:00"),
        ("2026-03-11T10:00", "从明年3月1日到3月20日每天9点提醒我", "2027-03-01 09:00, 2027-03-02 09:00"),
        ("2026-01-20T10:00", "从4月1日到春节每天9点提醒我", "04-01 09:00, 04-02 09:00"),
        ("2026-03-11T10:00", "3月20号打第一针，28天后提醒我打第二针", "04-08 10:00 or 04-17 09:00"),
        ("2026-03-11T10:00", "my call is at 3pm, remind me 10 minutes later", "03-11 10:10 or 03-11 15:10"),
        ("2026-03-11T10:00", "remind me 90 days from January 15", "04-15 09:00"),
        ("2026-03-14T00:30", "Friday night at 1am", "03-14 01:00"),
        ("2026-03-14T00:30", "Saturday night at 1am", "03-15 01:00"),
        ("2026-03-14T01:30", "Friday night at 1am", "03-21 01:00"),
        ("2027-02-06T00:20", "除夕晚上1点提醒我关灯", "2027-02-06 01:00"),
        ("2027-01-10T10:00", "明年春节提醒我拜年", "2027-02-06 09:00 or 2028-01-26 09:00"),
        ("2026-03-15T15:00", "remind me this weekend to clean", "no_hour"),
    ],
)
def test_a_day_that_is_under_way_or_just_over(now, sentence, runs):
    assert first_runs(sentence, instant(now)) == runs


@pytest.mark.parametrize(
    ("sentence", "note"),
    [
        ("March 10 at 9am", "That date has only just passed, so the next one"),
        ("on the 11th at 9am", "That date has only just passed, so the next one"),
        ("every day at 9am until March 9", "That date has only just passed, so the next one"),
        ("every day at 9am starting on the 10th", "That date has only just passed, so the next one"),
        ("this Wednesday at 9am", "That is today's weekday, so next week's"),
        ("every day at 9am until Wednesday", "That is today's weekday, so next week's"),
        ("on the 11th at 9pm", None),
        ("on the 5th at 9am", None),
        ("February 20 at 9am", None),
        ("March 10 2027 at 9am", None),
    ],
)
def test_a_day_that_is_put_off_to_its_next_round_gets_a_note(sentence, note):
    assert read_sentence(sentence, NOW, TZ).notes == ((note,) if note else ())


@pytest.mark.parametrize(
    ("statements", "requests", "joins"),
    [
        (
            [
                "rent is due on the 1st",
                "it shuts on weekends",
                "I run every morning",
                "we met in January",
                "it is open till 10pm",
            ],
            [
                "remind me tomorrow at 8am to call",
                "on March 18 at 2pm remind me",
                "remind me to pay on Saturday at 10am",
            ],
            [", ", ". ", " so "],
        ),
        (
            ["婚礼在6月6日下午2点", "诊所周末不开门", "阿姨每两周来一次", "现在10点20了", "护照六月过期"],
            ["明天早上8点提醒我打电话", "每天晚上9点提醒我", "周六上午10点提醒我浇花"],
            ["，", "。", " "],
        ),
    ],
)
def test_a_statement_never_changes_a_whole_request_in_silence(statements, requests, joins):
    for statement, request, join in product(statements, requests, joins):
        runs = first_runs(statement + join + request, NOW)
        is_refused = runs.isidentifier()
        assert is_refused or first_runs(request, NOW) in runs.split(" or "), (statement, request)


def test_the_notes_on_a_weekend_name_the_day_that_was_taken():
    notes = " ".join(read_sentence("next weekend", NOW, TZ).notes)
    assert ("2026-03-21" in notes, "2026-03-22" in notes) == (True, False)


@pytest.mark.parametrize(
    ("sentence", "is_noted"), [("明早7点叫我", True), ("tomorrow at 9am", True), ("明天晚上8点", False)]
)
def test_tomorrow_morning_gets_a_note_after_midnight(sentence, is_noted):
    notes = read_sentence(sentence, instant("2026-03-12T01:30"), TZ).notes
    assert any("2026-03-13" in note for note in notes) is is_noted


def test_known_cases():
    for case in json_lines(HERE / "phrases.jsonl"):
        now = instant(case["now"])
        if "next" not in case:
            with pytest.raises(BadInput):
                read_sentence(case["text"], now, TZ)
            continue
        reading = read_sentence(case["text"], now, TZ)
        assert [iso(time, TZ)[:19] for time in upcoming(reading.schedule, now, 3)] == case["next"], case
        assert case.get("keeps", "") in reading.text, case


@pytest.mark.parametrize("seed", range(3))
def test_any_text_is_read_or_refused(seed):
    """Examples are cut up and spliced, which reaches far more of the grammar than random characters do."""
    chance = random.Random(seed)
    sentences = [
        re.findall(r"[a-z]+ ?|\d+|.", text) for name in ("english.txt", "chinese.txt") for text, _ in examples(name)
    ]
    noise = ["0", "99", "9999", "123456789", "٣", "²", "İ", "\0", "\ud800", "\n", "-", ":", "'", "㍿", "半", "每"]
    for _ in range(700):
        index = chance.randrange(len(sentences))
        head, tail = sentences[index], sentences[index - chance.randrange(200)]
        words = head[: chance.randint(0, len(head))] + tail[chance.randint(0, len(tail)) :]
        if words and chance.random() < 0.4:
            words[chance.randrange(len(words))] = chance.choice(noise)
        text, now = "".join(words), NOW + chance.uniform(0, 4e7)
        try:
            schedule = read_sentence(text, now, chance.choice([TZ, "America/Santiago"])).schedule
        except BadInput:
            continue
        check_schedule(schedule, now)
        times = [now, *upcoming(schedule, now, 4)]
        assert len(times) > 1 and all(earlier < later for earlier, later in pairwise(times)), text
        assert describe(schedule, language_of(text)), text


@pytest.mark.parametrize(
    ("frame", "joint", "kinds"),
    [
        ("remind me in {} to go", " and ", [["10 minutes", "45 minutes", "2 hours", "5 hours", "3 days", "2 weeks"]]),
        ("{}后提醒我走", "、", [["10分钟", "45分钟", "2小时", "5小时", "3天", "两周"]]),
        (
            "remind me {} at 5pm to go",
            " and ",
            [["today", "tomorrow"], ["on Friday", "on Saturday"], ["on April 7", "on Mid-Autumn Festival"]],
        ),
        ("{}下午5点提醒我走", "和", [["今天", "明天"], ["周五", "周六"], ["4月7号", "中秋节"]]),
    ],
)
def test_a_list_runs_at_each_of_its_items(frame, joint, kinds):
    rng = random.Random(frame)
    for _ in range(30):
        pool = [rng.choice(kind) for kind in kinds] if kinds[1:] else kinds[0]
        items = sorted(rng.sample(pool, rng.randint(2, 3)), key=pool.index)
        each = [read_sentence(frame.format(item), NOW, TZ).schedule.at for item in items]
        assert upcoming(read_sentence(frame.format(joint.join(items)), NOW, TZ).schedule, NOW, 4) == each, items


@pytest.mark.parametrize(
    ("requests", "stresses"),
    [
        (
            ["remind me daily at 9am to run", "remind me hourly from 9 to 5 to run", "remind me daily to run but Wed"],
            [", including weekends", " (even on Sundays)", ", Saturday too", ", don't skip weekends"],
        ),
        (
            ["每天8点提醒我跑步", "每2小时提醒我跑步", "每天8点提醒我跑步，周一除外"],
            ["，包括周末", "（含周六）", "，周日也要", "，周末别忘了", "，节假日照常"],
        ),
    ],
)
def test_days_that_are_stressed_never_narrow_a_schedule(requests, stresses):
    for request, stress in product(requests, stresses):
        runs = outcome(request + stress).split(" |")[0]
        assert runs == outcome(request).split(" |")[0] or runs.startswith("refused"), request + stress
