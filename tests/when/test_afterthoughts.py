"""A request that goes on, after its task, to amend its schedule."""

import random
from itertools import pairwise

import pytest

from sched_core.model.duration import DAY
from sched_core.model.errors import BadInput
from sched_core.when.describe import describe
from sched_core.when.reader import read_sentence
from sched_core.when.reading import TwoReadings
from tests.when.helpers import NOW, TZ, upcoming


@pytest.mark.parametrize(
    ("sentence", "in_one_breath"),
    [
        ("Remind me daily at 6am to run. Start next Monday.", "remind me daily at 6am from next Monday to run"),
        (
            "Remind me daily at 6am for two weeks to run. Start next Monday.",
            "remind me daily at 6am from March 16 until March 29 to run",
        ),
        ("Remind me daily at 8pm to study. Stop after March 31.", "remind me daily at 8pm until March 31 to study"),
        ("Remind me daily at 4pm to stretch. Skip weekends though.", "remind me on weekdays at 4pm to stretch"),
        ("Remind me hourly to drink. Only between 9am and 6pm.", "remind me hourly from 9am to 6pm to drink"),
        ("Remind me to call the dentist tomorrow. Make it 2pm.", "remind me tomorrow at 2pm to call the dentist"),
        ("remind me on the 15th to pay, it should repeat monthly", "remind me monthly on the 15th to pay"),
        ("每天下午四点提醒我拉伸，周末就不用了", "周一到周五下午四点提醒我拉伸"),
    ],
)
def test_a_plain_one_needs_no_question(sentence, in_one_breath):
    found, wanted = (read_sentence(each, NOW, TZ) for each in (sentence, in_one_breath))
    assert (upcoming(found.schedule, NOW, 40), found.text) == (upcoming(wanted.schedule, NOW, 40), wanted.text)


@pytest.mark.parametrize(
    ("asked", "afterthought", "amended"),
    [
        ("remind me at 3pm to call Jim", ", no sorry, 4pm", "Once, on Wed 11 Mar 2026 at 16:00"),
        ("remind me at 3pm to call Jim", " sorry make it 4pm", "Once, on Wed 11 Mar 2026 at 16:00"),
        ("remind me at 6pm to pack", ". This is for Friday", "Once, on Fri 13 Mar 2026 at 18:00"),
        ("remind me at 11am to sign", ". Not today, next Monday", "Once, on Mon 16 Mar 2026 at 11:00"),
        ("remind me on the 15th at 10am to pay", ". It's a monthly thing", "On the 15th of every month at 10:00"),
        ("remind me on Friday at 5pm to renew", ", every 3 days", "Every 3 days at 17:00"),
        ("remind me every 20 minutes to stir", ". Three times is enough", "Every 20 minutes, 3 times"),
        ("every day at 9am check the logs", ", and at 9pm", "Every day at 09:00 and 21:00"),
        ("remind me next Friday at 3pm to submit", ", sorry Thursday", "Once, on Thu 19 Mar 2026 at 15:00"),
        ("remind me daily at 8pm to set my alarm", ", make it 6am", "Every day at 06:00"),
        ("remind me daily at 7pm to train", ". Starts April 12", "Every day at 19:00, from Sun 12 Apr 2026"),
        ("remind me every Friday at 8pm to call", ", only on weekdays", "Every weekday at 20:00"),
        ("每天9点提醒我抢号", "，只要周六的", "Every Saturday at 09:00"),
        ("明天下午3点提醒我开会", "，记错了，是4点", "Once, on Thu 12 Mar 2026 at 16:00"),
        ("晚上九点半提醒我写日记", "，设成每天的", "Every day at 21:30"),
        ("每周日提醒我浇花", "，最好是晚上", "Every Sunday at 20:00"),
        ("每月25号提醒我交租", "，月底截止", "On the 25th of every month at 09:00, until Tue 31 Mar 2026"),
    ],
)
def test_any_other_is_the_schedules_or_the_texts(asked, afterthought, amended):
    alone = read_sentence(asked, NOW, TZ)
    with pytest.raises(TwoReadings) as raised:
        read_sentence(asked + afterthought, NOW, TZ)
    first, second = raised.value.readings
    assert (describe(first.schedule, "en"), first.text) == (amended, alone.text)
    assert (second.schedule, second.text) == (alone.schedule, alone.text + afterthought)


@pytest.mark.parametrize(
    "sentence",
    [
        "remind me at 5pm to leave early, it's Friday",
        "remind me at 4pm to get ready, the party is on Saturday",
        "remind me tomorrow at 9am to ring the dentist, move it to Friday",
        "remind me tomorrow at 9am to book leave, March 20 to 25",
        "remind me at 5pm to prepare the slides, I need it by Monday",
        "下午3点提醒我准备材料，周五就要了",
        "下午3点提醒我去买票，要明天的",
        "明天9点提醒我改地址，地址写错了，周五发货",
    ],
)
def test_a_clause_of_the_task_stays_in_it(sentence):
    assert read_sentence(sentence, NOW, TZ).text.endswith(sentence[-6:])


@pytest.mark.parametrize(
    "sentence",
    [
        "remind me hourly to drink, I sleep from 11pm to 7am",
        "remind me daily at 6pm to feed the cat. The last day is Sunday.",
        "remind me tomorrow at 8am to do the test, and the day after too",
        "remind me every weekday at 7am to get up. Make it 8am on Fridays.",
        "每天9点提醒我吃药，到周五就不用了",
        "每小时提醒我喝水，晚上11点到早上7点别发",
    ],
)
def test_no_reading_is_offered_that_reverses_it(sentence):
    with pytest.raises(BadInput) as raised:
        read_sentence(sentence, NOW, TZ)
    assert not isinstance(raised.value, TwoReadings)


FIRST_RUNS = [
    (
        "remind me {} at 8pm to call Bob",
        ["tomorrow", "Friday", "next Friday", "on March 20", "on April 5 2027", "next month on the 5th"],
        {", daily": 1, ", every 3 days": 3, ", repeat weekly": 7, ", every other week": 14, ", yearly": 365},
    ),
    (
        "{}晚上8点提醒我打电话",
        ["明天", "周五", "这周五", "下周五", "下个月5号", "明年3月5号", "今年6月1号"],
        {"，每天一次": 1, "，每周重复": 7, "，每两周一次": 14, "，每月一次": 30, "，每季度一次": 91, "，每年一次": 365},
    ),
]


@pytest.mark.parametrize(("request_on", "days", "rhythms"), FIRST_RUNS)
def test_a_one_off_that_is_told_to_repeat_starts_at_its_time_and_goes_on(request_on, days, rhythms):
    chance, checked = random.Random(5), 0
    for _ in range(60):
        once, (rhythm, apart) = request_on.format(chance.choice(days)), chance.choice([*rhythms.items()])
        try:
            reading = read_sentence(once + rhythm, NOW, TZ)
        except TwoReadings as both:
            reading = both.readings[0]
        except BadInput:
            continue
        runs = upcoming(reading.schedule, NOW, 3)
        assert (runs[0], len(runs)) == (read_sentence(once, NOW, TZ).schedule.at, 3), once + rhythm
        assert [(b - a) / DAY for a, b in pairwise(runs)] == pytest.approx([apart] * 2, rel=0.05), once + rhythm
        checked += 1
    assert checked > 40
