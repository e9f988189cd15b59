"""The fixed present of the examples, and short ways to write instants and schedules."""

import json
from datetime import datetime
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

from sched_core.model.instant import iso
from sched_core.when.times import fire_times

HERE = Path(__file__).parent
TZ = "Asia/Shanghai"


def instant(text, tz=TZ):
    moment = datetime.fromisoformat(text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(tz))).timestamp()


NOW = instant("2026-03-11T10:20")  # a Wednesday


def short(moment, tz=TZ):
    """`03-12 09:00`, with the year only after 2026 and the seconds only if there are any."""
    return iso(moment, tz)[:19].replace("T", " ").removeprefix("2026-").removesuffix(":00")


def upcoming(schedule, after, count, seed=""):
    return list(islice(fire_times(schedule, after, seed=seed), count))


def json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
