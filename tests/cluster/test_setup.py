"""Pointing sched at a database, rightly and wrongly, and moving a home there."""

import traceback

import pytest

from sched_core.model.delivery import Attachment
from sched_core.model.errors import SchedError
from tests.support.postgres import sql
from tests.support.services.base import Refuse

PASSWORD = "hunter2"


def refusal(sched, url):
    """The error's sentence, after checking that not even its traceback shows the password."""
    sched.configure(database=url)
    with pytest.raises(SchedError) as raised:
        sched.api.status()
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))
    return str(raised.value)


@pytest.mark.parametrize(
    "url",
    [
        "mysql://me:{password}@{place}/db",
        "host=127.0.0.1 port={port} password={password}",
        "postgresql://me:x@{password}@{place}/db",
        "postgresql://127.0.0.1:{port}/{password}@{place}/db",
        "postgresql://me:%zz{password}@{place}/db",
        "postgresql://me:%ff{password}@{place}/db",
        "postgresql://127.0.0.1:{password}/db",
        "postgresql://me@{place}/db?pasword={password}",
    ],
)
def test_a_broken_url_is_refused_without_quoting_it(sched, postgres, url):
    url = url.format(password=PASSWORD, place=f"127.0.0.1:{postgres.port}", port=postgres.port)
    assert "is not a PostgreSQL URL" in refusal(sched, url)


def test_a_database_that_sched_cannot_use_is_named_with_the_reason(sched, postgres):
    latin = postgres.new_database("ENCODING LATIN1 TEMPLATE template0")
    taken = postgres.new_database()
    sql(taken, "CREATE TABLE tasks (name TEXT)")

    assert 'database "absent" does not exist' in refusal(sched, postgres.url("absent") + f"?password={PASSWORD}")
    assert "connect_timeout" in refusal(sched, taken + "?connect_timeout=soon")
    assert "encoding UTF8" in refusal(sched, latin)
    assert '"tasks" already exists' in refusal(sched, taken)
    assert sql(taken, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("tasks",)]


def test_a_password_is_never_shown_whether_it_is_wrong_or_right(sched, postgres):
    sql(postgres.url("postgres"), f"CREATE USER guarded PASSWORD '{PASSWORD}'")
    url = postgres.new_database("OWNER guarded")
    wrong, right = (url.replace("sched@", f"guarded:{PASSWORD}{slip}@") for slip in ("!", ""))

    refused = sched("--debug", "daemon", "--port", "0", env={"SCHED_DATABASE": wrong}, code=1)
    status = sched("status", env={"SCHED_DATABASE": right}, code=None)

    assert 'password authentication failed for user "guarded"' in refused.stderr.splitlines()[-1]
    assert url.replace("sched@", "") in status.stdout
    assert PASSWORD not in refused.stdout + refused.stderr + status.stdout + status.stderr


def test_a_newer_schema_is_refused(sched, postgres):
    url = postgres.new_database()
    sched.configure(database=url)
    sched.api.status()
    sql(url, "UPDATE sched_version SET version = version + 1")

    assert "newer sched" in refusal(sched, url)


def test_a_sqlite_user_imports_no_driver(sched):
    imports = sched("daemon", "--once", env={"PYTHONVERBOSE": "1"}).stderr
    assert "import 'sqlite3'" in imports
    assert "psycopg" not in imports


def test_copy_db_moves_a_home_whole_and_only_into_an_empty_database(sched, hook, postgres):
    api, url = sched.api, postgres.new_database()
    for text in ("开会 100% ?", "removed"):
        api.add(every="1h", message=text)
    api.wait(api.run("1")["id"])
    api.remove("2")
    hook.script(Refuse())
    api.send("report", key="k", attachments=[Attachment("a.bin", bytes(range(256)))])

    def contents():
        return sched.api.tasks(), sched.api.runs(), sched.api.outbox(status="all"), sched.api.session("ops")

    before = contents()
    copied = sched.json("copy-db", url)
    sched.configure(database=url)

    assert (copied["tasks"], copied["deliveries"], copied["attachments"]) == (1, 2, 1)
    assert contents() == before
    assert "in use already" in sched("copy-db", url, code=2).stderr
    assert [each["status"] for each in sched.api.retry_deliveries()] == ["sent"]
    assert hook.messages[-1].files == {"a.bin": bytes(range(256))}
    assert sched.api.add(every="1h", message="next")["id"] == "3"
    assert sched.api.run("3")["id"] == 2
    assert sched.api.send("report", key="k")["deliveries"][0]["id"] == before[2][0]["id"]
