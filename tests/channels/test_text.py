"""How Markdown looks on each service, and where long text is cut."""

import json
import random

import pytest

from sched_core.channels.outcomes import Sent
from sched_core.channels.text.markdown import parse_markdown
from sched_core.channels.text.spans import characters, literal, plain, utf16_length
from sched_core.channels.text.splitting import split_text
from tests.channels.sending import send
from tests.support.services.discord import DiscordService
from tests.support.services.feishu import FeishuService
from tests.support.services.slack import SlackService, SlackWebhookService
from tests.support.services.telegram import TelegramService

SAMPLE = "# Day\n\n**a *b* c** ~~d~~ `x<y` [e](https://example.com/(f)?a&b) 2 \\* 3\n\n> g\n\n```py\nh = 1\n```"


def written(kind, text):
    with kind() as service:
        send(service, text, markdown=True)
    return [message.body for message in service.messages]


def pieces(text, limit):
    return [characters(piece) for piece in split_text(text, lambda piece: len(characters(piece)) <= limit)]


def test_discord_gets_its_own_markdown():
    assert written(DiscordService, SAMPLE)[0]["content"] == (
        "**Day**\n\n**a *b* c** ~~d~~ `x<y` [e](<https://example.com/%28f%29?a&b>) 2 \\* 3\n\n> g\n\n```py\nh = 1\n```"
    )


def test_slack_gets_mrkdwn():
    assert written(SlackService, SAMPLE)[0]["text"] == (
        "*Day*\n\n*a _b_ c* ~d~ `x&lt;y` <https://example.com/%28f%29?a&amp;b|e> 2 * 3\n\n> g\n\n```\nh = 1\n```"
    )


def test_feishu_gets_a_card():
    card = json.loads(written(FeishuService, SAMPLE)[0]["content"])
    assert card["body"]["elements"][0]["content"] == (
        "**Day**\n\n**a *b* c** ~~d~~ `x<y` [e](https://example.com/%28f%29?a&b) 2 &#42; 3\n\n> g\n\n```py\nh = 1\n```"
    )


def test_telegram_gets_entities_measured_in_utf16():
    (body,) = written(TelegramService, "😀 **a *b* `c`** @someone")
    assert body["text"] == "😀 a b c @someone"
    assert [tuple(entity.values()) for entity in body["entities"]] == [
        ("bold", 3, 4),
        ("italic", 5, 1),
        ("code", 7, 1),
        ("code", 9, 8),
    ]


def test_telegram_is_never_given_more_entities_than_it_keeps():
    assert [len(body["entities"]) for body in written(TelegramService, "**a** b " * 150)] == [100, 50]


def test_bold_closes_after_chinese_punctuation():
    assert written(SlackService, "**注意：**明天下雨")[0]["text"] == "*注意：*\u200b明天下雨"


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("- a\n  - b\n- c", "• a\n\u2003• b\n• c"),
        ("3. a\n4. b", "3. a\n4. b"),
        ("one\ntwo <b>x</b> &amp;", "one\ntwo <b>x</b> &"),
        ("![chart](https://example.com/c.png)", "chart (https://example.com/c.png)"),
        ("<https://example.com> [notes](notes.md)", "https://example.com notes (notes.md)"),
        ("|名称|n|\n|-|-|\n|a|10|", "名称  n\n----  --\na     10"),
        (f"|k|v|\n|-|-|\n|a|{'w' * 60}|\n|b|c|", f"k: a\nv: {'w' * 60}\n\nk: b\nv: c"),
    ],
)
def test_what_chats_lack_is_degraded(source, shown):
    assert plain(parse_markdown(source)) == shown


@pytest.mark.parametrize("source", ["[a]: https://example.com", ">" * 30 + " deep"])
def test_markdown_that_would_lose_its_words_goes_literally(source):
    assert written(TelegramService, source)[0]["text"] == source


def test_a_long_code_block_is_closed_and_reopened_in_each_part():
    lines = [f"print({number})" for number in range(400)]
    parts = [body["content"].split("\n") for body in written(DiscordService, "\n".join(["```py", *lines, "```"]))]
    assert [(part[0], part[-1]) for part in parts] == [("```py", "```")] * 3
    assert [line for part in parts for line in part[1:-1]] == lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (literal("one two six\n\nten. a b c d"), ["one two six\n\n", "ten. a b c d"]),
        (
            literal("今天上午十点整准时开会。请大家不要迟到，谢谢"),
            ["今天上午十点整准时开会。", "请大家不要迟到，谢谢"],
        ),
        (literal("see:\n```\na b\nc d\ne\n```"), ["see:\n", "```\na b\nc d\ne\n```"]),
        (parse_markdown("go **one two three four**"), ["go ", "one two three four"]),
        (literal("x" * 18 + "👨‍👩‍👧"), ["x" * 18, "👨‍👩‍👧"]),
        (literal("x" + "🇨🇳" * 10), ["x" + "🇨🇳" * 9, "🇨🇳"]),
    ],
)
def test_cuts_fall_at_natural_breaks(text, expected):
    assert pieces(text, 20) == expected


@pytest.mark.parametrize("measure", [len, utf16_length, lambda text: len(text.encode())])
def test_splitting_keeps_every_letter_with_its_style_and_within_the_limit(measure):
    def letters(*texts):
        return [(letter, span[1:]) for text in texts for span in text for letter in span.text if letter.strip()]

    words = [
        "word ",
        "提醒我吃药。",
        "😀",
        "👍🏽",
        "**bold 字** ",
        "`code` ",
        "[a b](https://example.com) ",
        "\n",
        "\n\n",
    ]
    words += ["\n```\nx = 1\ny = 2\n```\n", "\n- item", "\n> quote", "z" * 50, " " * 40, "*", "|"]
    for seed in range(150):
        rng = random.Random(seed)
        source, limit = "".join(rng.choices(words, k=rng.randrange(1, 80))), rng.randrange(8, 200)
        text = rng.choice([literal, parse_markdown])(source)
        parts = list(split_text(text, lambda piece, limit=limit: measure(characters(piece)) <= limit))
        assert letters(*parts) == letters(text), seed
        assert all(characters(part).strip() and measure(characters(part)) <= limit for part in parts), seed


def test_long_markdown_is_cut_as_if_all_of_it_had_been_read():
    source = "".join(f"**{number}** {'word ' * 100}\n\n" for number in range(400))
    with SlackWebhookService() as long, SlackWebhookService() as short:
        assert send(long, source, markdown=True) == send(short, source[:50_000], markdown=True) == Sent()
    assert len(long.texts) == 10
    assert long.texts[:9] == short.texts[:9]


def test_long_markdown_with_little_to_show_is_read_to_its_end():
    with SlackWebhookService() as slack:
        assert send(slack, f"[first][1]{' ' * 200_000}\n\nlast\n\n[1]: http://127.0.0.1/", markdown=True) == Sent()
    assert slack.texts == ["<http://127.0.0.1/|first>\n\nlast"]
