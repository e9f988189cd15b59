"""A home that a released version wrote opens whole, and its work goes on."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.services.webhook import WebhookService

FIXTURES = sorted(Path(__file__).parents[1].glob("fixtures/format-*"))
REWORDED = {"description"}  # made afresh at each reading


@pytest.fixture(params=FIXTURES, ids=lambda folder: folder.name)
def recorded(request, sched):
    """Puts the home in place, and gives the records that its own version read from it."""
    shutil.copytree(request.param, sched.home)
    return json.loads((sched.home / "records.json").read_text("utf-8"))


def in_the_shape_of(old, new):
    """Later versions may add keys."""
    if isinstance(old, dict):
        return {key: old[key] if key in REWORDED else in_the_shape_of(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [in_the_shape_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_every_record_reads_as_it_did(sched, recorded):
    api = sched.api
    sessions = [api.session(session["session_id"]) for session in api.sessions()]
    read = {"tasks": api.tasks(), "runs": api.runs(), "outbox": api.outbox(status="all"), "sessions": sessions}

    assert in_the_shape_of(recorded, read) == recorded


def test_its_work_goes_on(sched, recorded):
    with WebhookService() as hook:
        sched.env["OPS_URL"] = hook.table()["url"]
        sched("outbox", "retry")
        unchanged = sched.json("run", "disk")

    (waiting,) = (delivery for delivery in recorded["outbox"] if delivery["status"] == "queued")
    assert [(each.key, each.files) for each in hook.messages] == [(waiting["id"], {"report.txt": b"figures"})]
    assert unchanged["status"] == "silent"
    assert sched.api.add("1h", message="new")["id"] == "2"
