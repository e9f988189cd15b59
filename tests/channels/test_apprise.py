"""Email through Apprise to a real SMTP server, and its HTTP services against a stand-in."""

import email
import email.policy
import io
import logging
import socket
import sys

import pytest
from aiohttp import web
from aiosmtpd.controller import Controller
from apprise.plugins.dingtalk import NotifyDingTalk
from apprise.plugins.wecombot import NotifyWeComBot

from sched_core.channels.outcomes import Permanent, Sent, Temporary, Unknown
from sched_core.model.delivery import Attachment
from tests.channels.sending import send, send_by
from tests.support.services.base import Drop, Fail, Received, Service


class Mailbox:
    answer = "250 OK"

    def __init__(self):
        self.mails = []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        url = f"mailto://127.0.0.1:{self.port}?from=sched@example.com&to=ada@example.com"
        self.table = {"type": "apprise", "url": url, "title": "Report"}

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return self.answer


class JsonService(Service):
    def keys(self):
        return {"type": "apprise", "url": f"json://127.0.0.1:{self.port}/the-secret-path?format=text"}

    def routes(self):
        return [web.post("/the-secret-path", self._post), web.post("/", self._post)]

    async def _post(self, request):
        await self.receive(request, Received("", (await request.json())["message"]))
        return web.Response()


class RobotService(Service):
    """A DingTalk or WeCom group robot."""

    def routes(self):
        return [web.post("/", self._post)]

    async def _post(self, request):
        await self.receive(request, Received("", (await request.json())["text"]["content"]))
        return web.json_response({"errcode": 0, "errmsg": "ok"})


@pytest.fixture
def mailbox():
    box = Mailbox()
    server = Controller(box, hostname="127.0.0.1", port=box.port, ready_timeout=30)
    server.start()
    yield box
    server.stop()


def test_an_email_carries_literal_text_and_a_file(mailbox):
    files = (Attachment("a.pdf", b"\0\1"),)
    assert send_by(mailbox.table, text="**早** <b>", attachments=files) == Sent()
    (mail,) = mailbox.mails
    assert (mail["Subject"], mail["To"]) == ("Report", "ada@example.com")
    assert mail.get_body().get_content().strip() == "**早** <b>"
    assert [(file.get_filename(), file.get_content()) for file in mail.iter_attachments()] == [("a.pdf", b"\0\1")]


def test_markdown_becomes_html_but_html_stays_text(mailbox):
    assert send_by(mailbox.table, text="**早** <script>", markdown=True) == Sent()
    assert "<strong>早</strong> &lt;script&gt;" in mailbox.mails[0].get_body(("html",)).get_content()


def test_a_very_long_text_is_attached(mailbox):
    text = "line\n" * 100_000
    assert send_by(mailbox.table, text=text) == Sent()
    (mail,) = mailbox.mails
    assert [file.get_content() for file in mail.iter_attachments()] == [text]


@pytest.mark.parametrize(("answer", "kind"), [("451 Try later", Temporary), ("554 Looks like spam", Permanent)])
def test_the_mail_servers_refusal_is_quoted(mailbox, answer, kind):
    mailbox.answer = answer
    outcome = send_by(mailbox.table)
    assert type(outcome) is kind
    assert answer in outcome.error


def test_no_mail_server_is_temporary():
    assert type(send_by(Mailbox().table)) is Temporary


@pytest.mark.parametrize(("fault", "kind"), [(Fail(503), Temporary), (Fail(403), Permanent), (Drop(), Unknown)])
def test_an_http_fault_is_classified_and_nothing_is_logged(fault, kind, monkeypatch):
    log = io.StringIO()
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log)])
    with JsonService() as service:
        service.script(fault)
        outcome = send(service)
    assert type(outcome) is kind
    assert "the-secret-path" not in outcome.error + log.getvalue()


@pytest.mark.parametrize(("plugin", "busy"), [(NotifyDingTalk, 410100), (NotifyWeComBot, 45009)])
def test_a_robots_refusal_inside_http_200_is_a_failure(plugin, busy, monkeypatch):
    table = {"type": "apprise", "url": f"{plugin.secure_protocol}://abcdef123456"}
    with RobotService() as robot:
        monkeypatch.setattr(plugin, "notify_url", robot.url)
        robot.script(Fail(200, {"errcode": 310000, "errmsg": "keywords not in content"}), Fail(200, {"errcode": busy}))
        refused, throttled, sent = (send_by(table) for _ in range(3))
    assert [type(refused), type(throttled), sent] == [Permanent, Temporary, Sent()]
    assert "310000: keywords not in content" in refused.error
    assert robot.texts == ["hello"]


def test_a_text_service_gets_no_markup_and_no_mention():
    with JsonService() as service:
        assert send(service, "**Hi** <@all> & `x`", markdown=True) == Sent()
    assert service.texts == ["Hi <\u200b@all> & x"]


def test_ntfy_gets_chinese_in_parts_that_fit_its_bytes():
    with JsonService() as service:
        assert send(service, "字" * 1500, keys={"url": f"ntfy://127.0.0.1:{service.port}/news?mode=private"}) == Sent()
    assert "".join(service.texts) == "字" * 1500
    assert max(len(text.encode()) for text in service.texts) <= 4096


def test_a_url_that_apprise_cannot_read_is_permanent_and_not_quoted():
    outcome = send_by({"type": "apprise", "url": "nonsense://127.0.0.1/hush"})
    assert type(outcome) is Permanent
    assert "hush" not in outcome.error


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    assert "pip install" in send_by(Mailbox().table).error
