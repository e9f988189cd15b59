import re

import pytest

from sched_core.model.duration import Duration
from sched_core.model.schedule import Schedule
from sched_core.when.describe import describe
from tests.when.helpers import HERE, NOW, TZ, instant, json_lines


def cron(*expressions, **keys):
    return Schedule(TZ, cron=expressions, **keys)


@pytest.mark.parametrize(
    ("schedule", "english", "chinese"),
    [
        (cron("30 8 * * *", "0 21 * * *"), "Every day at 08:30 and 21:00", "每天 08:30、21:00"),
        (
            cron("0 9 * * 1-5", "0 10 * * 0,6"),
            "Every weekday at 09:00; every Saturday and Sunday at 10:00",
            "每个工作日 09:00；每周六、周日 10:00",
        ),
        (cron("0 9 13 * 5"), "On the 13th of every month or every Friday at 09:00", "每月13日或每周五 09:00"),
        (cron("0 9 18 6 *"), "Every year on 18 June at 09:00", "每年6月18日 09:00"),
        (cron("15 * * * *"), "Every hour at :15", "每小时的 15 分"),
        (
            cron("*/15 9-16 * * 1-5", "0 17 * * 1-5"),
            "Every 15 minutes from 09:00 to 17:00, every weekday",
            "每个工作日，09:00 至 17:00 每 15 分钟",
        ),
        (cron("0 22,23 * * *", "0 0-6 * * *"), "Every hour from 22:00 to 06:00", "22:00 至 06:00 每小时"),
        (Schedule(TZ, every=Duration.parse("90m"), start=NOW), "Every 1 hour 30 minutes", "每 1 小时 30 分钟"),
        (Schedule(TZ, every=Duration.parse("3d"), start=NOW), "Every 3 days at 10:20", "每 3 天 10:20"),
        (
            cron("@hourly", active_hours="21:30-05:30", workdays="CN", jitter=30),
            "Every hour, between 21:30 and 05:30, on working days (China), delayed by up to 30 seconds",
            "每小时，仅在 21:30 至 05:30，仅限法定工作日（中国），最多延后 30 秒",
        ),
        (
            cron("0 9 * * *", start=instant("2026-04-01"), until=instant("2026-04-30T18:00"), max_runs=5),
            "Every day at 09:00, from Wed 1 Apr 2026, until Thu 30 Apr 2026 at 18:00, 5 times",
            "每天 09:00，从 2026年4月1日（周三） 起，到 2026年4月30日（周四） 18:00 为止，共 5 次",
        ),
    ],
)
def test_descriptions(schedule, english, chinese):
    assert (describe(schedule, "en"), describe(schedule, "zh")) == (english, chinese)


def test_chinese_has_no_english_in_it():
    known = {case["cron"] for case in json_lines(HERE / "cron.jsonl") if "next" in case}
    for expression in [*known, "1-40 22-2 1W,L-2 JAN-MAR *", "*/7 */5 3,9 */2 * FRI", "5-50/3 * * * SAT#2"]:
        assert not re.search("[A-Za-z]", describe(cron(expression), "zh")), expression
