"""Reminders that are counted from an event, and days whose two names disagree."""

import random
from datetime import date, timedelta
from itertools import product

import pytest

from sched_core.when.describe import describe
from sched_core.when.reader import read_sentence
from sched_core.when.reading import TwoReadings
from tests.when.helpers import NOW, TZ, short, upcoming

EVENTS = {
    "the exam is on April {} at 2pm, remind me {}": (
        " and ",
        ["a week before", "2 days before", "an hour before", "10 minutes before", "the night before", "that morning"],
    ),
    "4月{}号下午2点考试，{}提醒我": (
        "和",
        ["提前一周", "提前2天", "提前1小时", "提前10分钟", "前一天晚上", "当天早上"],
    ),
}


def runs(sentence):
    return upcoming(read_sentence(sentence, NOW, TZ).schedule, NOW, 10)


def readings(sentence):
    with pytest.raises(TwoReadings) as asked:
        read_sentence(sentence, NOW, TZ)
    return asked.value.readings


@pytest.mark.parametrize("request_", EVENTS)
def test_several_lead_times_give_the_runs_of_each_alone(request_):
    link, leads = EVENTS[request_]
    dice = random.Random(1)
    for _ in range(40):
        day, some = dice.randint(1, 30), dice.sample(leads, dice.randint(2, 3))
        alone = sorted(at for lead in some for at in runs(request_.format(day, lead)))
        assert runs(request_.format(day, link.join(some))) == alone, (day, some)


@pytest.mark.parametrize(("side", "step"), [("before", -1), ("after", 1)])
def test_a_weekday_beside_a_date_is_the_nearest_on_that_side(side, step):
    dice = random.Random(2)
    for _ in range(40):
        day = date(2026, 4, 1) + timedelta(dice.randrange(200))
        meant = day + timedelta(step * dice.randint(1, 7))
        [at] = runs(f"remind me the {meant:%A} {side} {day:%B} {day.day} to call")
        assert short(at) == f"{meant:%m-%d} 09:00", day


@pytest.mark.parametrize(
    ("sentence", "days"),
    [
        ("remind me on Friday July 20 to call", ["07-20", "07-17"]),
        ("remind me on Monday March 12 to call", ["03-12", "03-16"]),  # the nearer Monday has passed
        ("3月12日周五下午2点开会", ["03-12", "03-13"]),
        ("明天周一上午8点提醒我开会", ["03-12", "03-16"]),
        ("八月十五中秋节提醒我买月饼", ["08-15", "09-25"]),
    ],
)
def test_two_names_of_a_day_that_disagree_are_both_offered(sentence, days):
    assert [short(reading.schedule.at)[:5] for reading in readings(sentence)] == days


def test_an_events_day_may_bound_a_repetition_in_any_way():
    offered = readings("the shop shuts on Monday, remind me daily at 7am to bake")
    assert [describe(reading.schedule, "en") for reading in offered] == [
        "Every day at 07:00",
        "Every day at 07:00, from Mon 16 Mar 2026",
        "Every day at 07:00, until Mon 16 Mar 2026",
        "Every Tuesday to Sunday at 07:00",
    ]


@pytest.mark.parametrize(
    ("request_", "link", "leads"),
    [
        ("class is every Tuesday at 6pm, remind me {}", " and ", ["the night before", "an hour before"]),
        ("rent is due on the 1st of every month, remind me {}", " and ", ["3 days before", "on the day"]),
        ("每年农历八月十五妈妈生日，{}提醒我", "和", ["提前3天", "当天"]),
        ("每个法定工作日9点打卡，{}提醒我", "和", ["提前10分钟", "提前5分钟"]),
    ],
)
def test_several_lead_times_repeat_as_each_would_alone(request_, link, leads):
    alone = sorted(at for lead in leads for at in runs(request_.format(lead)))
    assert runs(request_.format(link.join(leads))) == alone[:10]


def test_a_lead_time_that_has_passed_is_left_out_with_a_note():
    reading = read_sentence("the party is on Friday at 8pm, remind me a week before and a day before", NOW, TZ)
    assert short(reading.schedule.at) == "03-12 20:00"
    assert reading.notes == ("The reminder for 2026-03-06 20:00 has passed, so it was left out",)


@pytest.mark.parametrize(
    ("events", "leads", "bare", "with_a_task"),
    [
        (
            ["the exam is on April 3 at 2pm", "I have class every Wednesday at 7pm", "it is May 20 at 6pm every year"],
            ["a day before", "10 minutes before", "the night before", "on the day at 8am", "the next day"],
            "{}, remind me {}",
            "{}, remind me {} to bring the papers",
        ),
        (
            ["4月3号下午2点考试", "每周三晚上7点上课", "每月15号上午10点还款"],
            ["提前一天", "提前半小时", "前一天晚上", "当天早上8点", "第二天", "提前一天和一小时"],
            "{}，{}提醒我",
            "{}，{}提醒我带材料",
        ),
    ],
)
def test_a_task_of_its_own_changes_no_lead_time(events, leads, bare, with_a_task):
    for words in product(events, leads):
        assert runs(with_a_task.format(*words)) == runs(bare.format(*words)), words
