"""Requests that are written as labelled fields."""

import random

import pytest

from sched_core.model.errors import BadInput
from sched_core.when.describe import describe
from sched_core.when.reader import read_sentence
from tests.when.helpers import NOW, TZ

# The fields of a form, a sentence with the same schedule, and the text.
FORMS = [
    ({"Task": "water the ferns", "Day": "Friday", "Time": "5pm"}, "Friday at 5pm", "water the ferns"),
    ({"What": "feed the fish", "Frequency": "3 days", "Time": "8am"}, "every 3 days at 8am", "feed the fish"),
    ({"Title": "Daily digest", "Schedule": "weekdays at 8am"}, "weekdays at 8am", "Daily digest"),
    ({"Task": "renew it", "Date": "April 2", "Time": "14:15", "Repeat": "no"}, "April 2 at 14:15", "renew it"),
    ({"Task": "stretch", "Time": "9pm", "Repeat": "yes"}, "daily at 9pm", "stretch"),
    (
        {"Task": "take the pills", "Time": "8am", "Repeat": "daily", "Start": "March 20", "End": "April 3"},
        "daily at 8am from March 20 until April 3",
        "take the pills",
    ),
    (
        {"Task": "swim", "Time": "7am", "Repeat": "weekly", "Day": "Friday", "Until": "April 3"},
        "every Friday at 7am until April 3",
        "swim",
    ),
    ({"Task": "pay", "Repeat": "monthly", "Day": "1", "Time": "9am"}, "monthly on the 1st at 9am", "pay"),
    ({"Task": "poll", "Time": "daily at 9am", "Timezone": "London"}, "daily at 9am London time", "poll"),
    ({"任务": "看盘", "频率": "每天", "时间": "9:30", "时区": "纽约"}, "纽约时间每天9:30", "看盘"),
    ({"任务": "对账", "周期": "每周", "星期": "周二", "时间": "14:00"}, "每周二14:00", "对账"),
    ({"任务": "换水", "周期": "3天", "首次": "明天8点"}, "从明天8点开始每3天", "换水"),
    ({"任务": "浇花", "日期": "周五", "时间": "下午5点"}, "周五下午5点", "浇花"),
    ({"内容": "喂鱼", "频率": "3天", "时间": "早上8点"}, "每3天早上8点", "喂鱼"),
    ({"名称": "每日巡检", "频率": "30分钟"}, "每30分钟", "每日巡检"),
    ({"任务": "写周报", "周期": "每周", "星期": "五", "时间": "16:30"}, "每周五16:30", "写周报"),
    ({"任務": "繳費", "日期": "每月10號", "時間": "中午12點"}, "每月10号中午12点", "繳費"),
]
LAYOUTS = [
    ("{}: {}", "\n"),
    ("{}: {}", "\r\n"),
    ("{}：{}", "；"),
    ("{}: {}", ", "),
    ("{}: {}", " | "),
    ("- {}: {}", "\n"),
    ("- **{}**: {}", "\n"),
    ("**{}:** {}", "\n\n"),
    ("【{}】{}", "\n"),
]


@pytest.mark.parametrize(("fields", "sentence", "text"), FORMS)
def test_neither_the_order_nor_the_layout_of_fields_matters(fields, sentence, text):
    dice, schedule = random.Random(7), read_sentence(sentence, NOW, TZ).schedule
    expected = describe(schedule, "en"), schedule.tz, text
    for field, between in LAYOUTS * 6:
        form = between.join(field.format(*each) for each in dice.sample(list(fields.items()), len(fields)))
        reading = read_sentence(form, NOW, TZ)
        assert (describe(reading.schedule, "en"), reading.schedule.tz, reading.text) == expected, form


@pytest.mark.parametrize(
    ("form", "schedule", "text"),
    [
        (
            "Name: Morning digest\nSchedule: Mondays at 8am\nOwner: Ana\nPrompt: list what is due Friday",
            "Every Monday at 08:00",
            "Morning digest\nOwner: Ana\nlist what is due Friday",
        ),
        ("🎂 fetch the cake\nFriday\n⏰ 4pm", "Once, on Fri 13 Mar 2026 at 16:00", "🎂 fetch the cake\n\n⏰"),
        ("Task: book a table at 7pm\nTime: 5pm", "Once, on Wed 11 Mar 2026 at 17:00", "book a table at 7pm"),
        ("Task: stretch\nRepeat: daily\nTime: 6pm\nMax runs: 10", "Every day at 18:00, 10 times", "stretch"),
        ("Task: pay\nDue date: Friday\nTime: 9am", "Once, on Fri 13 Mar 2026 at 09:00", "pay\nDue date"),
        ("任务：导出\n数据日期：昨天\n时间：每天早上6点", "Every day at 06:00", "导出\n数据日期：昨天"),
        ("Rent: Friday at 9am, amount: 300", "Once, on Fri 13 Mar 2026 at 09:00", "Rent, amount: 300"),
        ("sum up the news, skip: sports, daily at 8am", "Every day at 08:00", "sum up the news, skip: sports"),
        ('send "Hi, time: 5pm" tomorrow at 9am', "Once, on Thu 12 Mar 2026 at 09:00", 'send "Hi, time: 5pm"'),
        (
            "Concert\nDate: March 20\nremind me tomorrow at 10am to book",
            "Once, on Thu 12 Mar 2026 at 10:00",
            "Concert\nDate: March 20, book",
        ),
        ("daily at 9am sum up sales\nThis month:\ntotals", "Every day at 09:00", "sum up sales\nThis month:\ntotals"),
        ("Title: Gym on Mondays\nTime: 6pm", "Every Monday at 18:00", "Gym"),
        ("Todo: call the bank tomorrow\nTime: 10am", "Once, on Thu 12 Mar 2026 at 10:00", "Todo: call the bank"),
        ("When: daily at 9am\nTask: send JSON, name: text", "Every day at 09:00", "send JSON, name: text"),
        ("greet [name] on [date] tomorrow at 9am", "Once, on Thu 12 Mar 2026 at 09:00", "greet [name] on [date]"),
        ("at 9am send the rota\nMonday\nAnn", "Once, on Thu 12 Mar 2026 at 09:00", "send the rota\nMonday\nAnn"),
        (
            "Party\nWhen: Saturday 7pm\nRemind me to buy a gift on Friday at 6pm",
            "Once, on Fri 13 Mar 2026 at 18:00",
            "Party\nWhen: Saturday 7pm, buy a gift",
        ),
        ("daily at 8am\nsum up the news\nfrom yesterday", "Every day at 08:00", "sum up the news\nfrom yesterday"),
        ("Title: Dentist Friday | Time: 3pm", "Once, on Fri 13 Mar 2026 at 15:00", "Dentist"),
        (
            "remind me at 8pm today to pack\nDate: March 15\nTime: 7:05",
            "Once, on Wed 11 Mar 2026 at 20:00",
            "pack\nDate: March 15\nTime: 7:05",
        ),
        (
            "every day at 7am send the weather as\nDate: <today>\nMessage: <text>",
            "Every day at 07:00",
            "send the weather as\nDate: <today>\nMessage: <text>",
        ),
    ],
)
def test_what_is_not_the_schedules_stays_in_the_text(form, schedule, text):
    reading = read_sentence(form, NOW, TZ)
    assert (describe(reading.schedule, "en"), reading.text) == (schedule, text)


@pytest.mark.parametrize("between", ["\n", " | ", "; "])
def test_a_doubtful_field_is_offered_as_text(between):
    with pytest.raises(BadInput, match=r"^'Weekends: no'") as refusal:
        read_sentence(between.join(["Task: log", "Time: 6pm", "Repeat: daily", "Weekends: no"]), NOW, TZ)
    [offer] = refusal.value.readings
    assert (describe(offer.schedule, "en"), offer.text.split()[-2:]) == ("Every day at 18:00", ["Weekends:", "no"])


@pytest.mark.parametrize(
    ("task", "statement", "words"),
    [
        ("poll it daily at 9am", "the end date is March 31", "daily at 9am until March 31"),
        ("poll it daily at 9am", "start date April 1", "daily at 9am from April 1"),
        ("poll it at 9am", "set the frequency to daily", "daily at 9am"),
        ("poll it at 2pm", "the interval is 30 minutes", "every 30 minutes from 2pm today"),
        ("poll it every hour", "the number of runs is 5.", "every hour, 5 times"),
        ("remind me tomorrow to poll it", "the time is 5pm", "tomorrow at 5pm"),
        ("remind me at 3pm to poll it", "the date should be March 20", "March 20 at 3pm"),
        ("早上8点提醒我打卡", "重复规则为周一到周五", "周一到周五早上8点"),
        ("每小时查网站", "执行次数为5", "每小时，共5次"),
        ("明天提醒我开会", "时间是下午3点", "明天下午3点"),
        ("明天下午3点提醒我开会", "提前量是15分钟", "明天14:45"),
    ],
)
def test_a_stated_field_is_the_schedules_or_the_texts(task, statement, words):
    with pytest.raises(BadInput, match=statement.rstrip(".")) as refusal:
        read_sentence(f"{task}, {statement}", NOW, TZ)
    as_a_field, as_text = refusal.value.readings
    alone = read_sentence(task, NOW, TZ)
    assert (as_a_field.schedule, as_a_field.text) == (read_sentence(words, NOW, TZ).schedule, alone.text)
    assert (as_text.schedule, as_text.text) == (alone.schedule, f"{alone.text}, {statement}")


def test_a_label_can_ask_for_a_reminder():
    assert read_sentence("提醒时间：周五18:00\n内容：买票", NOW, TZ).reminder
    assert not read_sentence("执行时间：周五18:00\n内容：买票", NOW, TZ).reminder


@pytest.mark.parametrize(
    ("form", "unread"),
    [
        ("Task: pay the bills\nDay: payday\nTime: 5pm", "Day: payday"),
        ("Task: pay the bills\nTime: 5pm\nRepeat: now and then", "Repeat: now and then"),
        ("Task: back up\nWhen: Sundays 2am EAT", "EAT"),
        ("Drug: iron\nWhen: daily at 7am\nCourse: 10 days", "Course: 10 days"),
        ("Task: walk\nDays: weekends\nHour: 7", "Hour: 7"),
        ("Task: write the log\nTime: 6pm\nRepeat: daily\nWeekends: no", "Weekends: no"),
        ("任务：盯金价\n频率：每小时\n免打扰：23:00-07:00", "免打扰：23:00-07:00"),
        ("Task: draft the agenda\nMeeting time: Thursday 3pm\nRun time: Thursday 1pm", "Meeting time"),
        ("Task: fetch the rates\nTime (London): 16:00\nDays: weekdays", "London"),
        ("Task: clean up\nExcept: PDFs\nWhen: daily at 2am", "Except: PDFs"),
        ("- 时间：每天早上8点\n- 疗程：30天\n- 药品：铁剂", "疗程：30天"),
        ("Task: walk\nTime: 7:30\nAM/PM: PM\nRepeat: daily", "AM/PM: PM"),
        ("Task: quit the gym\nBilling: monthly\nDate: tomorrow\nTime: 4pm", "Billing: monthly"),
        ("Task: fetch the top posts\nCount: 5\nSchedule: daily at 9am", "Count: 5"),
        ("每天早上7点量血压，疗程：7天", "疗程：7天"),
        ("下午2点查服务器，间隔为30分钟", "间隔为30分钟"),
    ],
)
def test_a_field_that_went_unread_is_named(form, unread):
    with pytest.raises(BadInput, match=unread) as refusal:
        read_sentence(form, NOW, TZ)
    assert refusal.value.code == "left_over"
