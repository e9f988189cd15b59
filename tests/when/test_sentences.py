import random
import re
from itertools import pairwise

import pytest

from sched_core.model.errors import BadInput
from sched_core.model.instant import iso
from sched_core.model.language import language_of
from sched_core.when.describe import describe
from sched_core.when.grammar.refusal import Reason
from sched_core.when.reader import read_sentence
from sched_core.when.times import check_schedule
from tests.when.helpers import HERE, NOW, TZ, instant, json_lines, short, upcoming

PUBLIC = HERE.parents[2] / "shared" / "cases" / "phrases-public.jsonl"


def examples(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line.split(" => ") for line in lines if line and not line.startswith("#")]


def outcome(sentence):
    """A reading in the notation that the head of each example file explains."""
    try:
        reading = read_sentence(sentence, NOW, TZ)
    except BadInput as error:
        chinese = language_of(sentence) == "zh"
        return next(f"refused {r.name}" for r in Reason if str(error).endswith(r.value[chinese].split("{}")[1]))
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


@pytest.mark.parametrize("path", [HERE / "phrases.jsonl", PUBLIC], ids=lambda path: path.name)
def test_known_cases(path):
    if not path.exists():
        pytest.skip("the public cases are not here")
    for case in json_lines(path):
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
