"""Time words that the task may own are a question, and those that it cannot own are not."""

import pytest

from sched_core.when.reader import read_sentence
from sched_core.when.reading import TwoReadings
from tests.when.helpers import NOW, TZ, short, upcoming
from tests.when.test_sentences import outcome


@pytest.mark.parametrize(
    ("sentence", "text", "as_text", "as_schedule"),
    [
        ("book seats for Friday, remind me at 3pm", "book seats for Friday", "03-11 15:00", "03-13 15:00"),
        ("answer the mail from Monday, remind me at 2pm", "answer the mail from Monday", "03-11 14:00", "03-16 14:00"),
        ("tell Ann I'm off Monday, remind me at 4pm", "tell Ann I'm off Monday", "03-11 16:00", "03-16 16:00"),
        (
            "at 3pm fix the test that fails every Monday",
            "fix the test that fails every Monday",
            "03-11 15:00",
            "03-16 15:00",
        ),
        ("missed the call Monday remind me at 3pm", "missed the call Monday", "03-11 15:00", "03-16 15:00"),
        ("send end of month invoices at 3pm", "send end of month invoices", "03-11 15:00", "03-31 15:00"),
        ("remind me to work on the 4th verse at 7pm", "work on the 4th verse", "03-11 19:00", "04-04 19:00"),
        ("remind me to go to bed an hour early at 9pm", "go to bed an hour early", "03-11 21:00", "03-11 20:00"),
        ("remind me to eat an hour before gym, ping me at 6pm", "eat an hour before gym", "03-11 18:00", "03-11 17:00"),
        ("订周五的票，下午3点提醒我", "订周五的票", "03-11 15:00", "03-13 15:00"),
        ("跟客户说明天再发，下午3点提醒我", "跟客户说明天再发", "03-11 15:00", "03-12 15:00"),
        ("把会议改到周五，下午3点提醒我", "把会议改到周五", "03-11 15:00", "03-13 15:00"),
        ("把会议提前半小时，下午3点提醒我", "把会议提前半小时", "03-11 15:00", "03-11 14:30"),
        ("每周一统计每小时请求量", "统计每小时请求量", "03-16 09:00", "03-16 00:00"),
    ],
)
def test_one_reading_keeps_the_whole_text(sentence, text, as_text, as_schedule):
    with pytest.raises(TwoReadings) as raised:
        read_sentence(sentence, NOW, TZ)
    readings = raised.value.readings
    assert [short(upcoming(each.schedule, NOW, 1)[0]) for each in readings] == [as_text, as_schedule]
    assert readings[0].text == text


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("call grandma on Sunday, remind me at 4pm", "03-15 16:00 | !call grandma"),
        ("the party is set for Friday, remind me at 4pm", "03-13 16:00 | !the party is set"),
        ("remind me to visit dad on the 4th at the ward at 4pm", "04-04 16:00 | !visit dad at the ward"),
        ("remind me to pay on the 25th water bill at 9am", "03-25 09:00 | !pay water bill"),
        ("remind me to go an hour before the film at 8pm", "03-11 19:00 | !go an hour before the film"),
        ("remind me at 8am to take that pill every day", "0 8 * * * | !take that pill"),
        ("remind me at 9pm to check if it is locked every day", "0 21 * * * | !check if it is locked"),
        ("today check if it is up every 10 minutes", "every 10m until 03-11 23:59:59 | check if it is up"),
        ("面试提前半小时提醒我，明天下午2点", "03-12 13:30 | !面试"),
        ("我周五加班，晚上9点提醒我", "03-13 21:00 | !我加班"),
        ("孩子下周三打疫苗提前一天晚上八点提醒我", "03-17 20:00 | !孩子打疫苗"),
        ("周六全天每小时查票", "0 * * * 6 | 全天查票"),
        ("周六盯着服务器每小时报一次", "0 * * * 6 | 盯着服务器报一次"),
    ],
)
def test_a_time_that_the_task_cannot_own_is_the_schedules(sentence, expected):
    assert outcome(sentence) == expected


def test_an_end_that_stays_text_beside_one_hour_gets_a_note():
    reading = read_sentence("remind me at 9pm to take them until Friday", NOW, TZ)
    assert (short(reading.schedule.at), reading.text) == ("03-11 21:00", "take them until Friday")
    assert ["'until Friday'" in note for note in reading.notes] == [True]
