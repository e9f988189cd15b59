"""Claims a second on PostgreSQL, for one daemon and for three: `.venv/bin/python benchmarks/claims.py`.

It starts a private server with fsync on, and makes a pile of messages fall due at once. They go first to no
target, which times the claims alone, and then to a webhook on loopback, which times the outbox too.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import psycopg

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.cluster.machines import Cluster
from tests.support.postgres import PostgresServer
from tests.support.services.webhook import WebhookService
from tests.support.waiting import until

IS_DONE = (
    "SELECT NOT EXISTS (SELECT FROM tasks WHERE source = '' AND next_run <= extract(epoch FROM now())::float8 + 60) "
    "AND NOT EXISTS (SELECT FROM queues WHERE waiting = 1)"
)
SINCE_FIRST_CLAIM = "SELECT extract(epoch FROM now())::float8 - min(started_at), count(*) FROM runs"


def messages_a_second(server, daemons, messages, chats):
    def task(number):
        target = f"ops:group:{number % chats}" if chats else "none"
        return {"id": f"m{number}", "at": 1, "message": "hello", "targets": [target]}

    with (
        tempfile.TemporaryDirectory() as folder,
        WebhookService() as hook,
        Cluster(Path(folder), server, hook) as cluster,
        psycopg.connect(cluster.url, autocommit=True) as watcher,
    ):
        cluster.daemons(daemons)
        cluster.add_together(map(task, range(messages)))
        until(lambda: watcher.execute(IS_DONE).fetchone()[0], timeout=600)
        seconds, runs = watcher.execute(SINCE_FIRST_CLAIM).fetchone()
        assert (runs, len(hook.messages)) == (messages, messages if chats else 0)
        return messages / seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=5000)
    messages = parser.parse_args().messages
    os.environ.pop("SCHED_DATABASE", None)  # it would take the place of the private server
    print(f"{messages:,} messages due at once, {os.cpu_count()} cores; messages a second")
    print(f"{'':24}{'1 daemon':>12}{'3 daemons':>12}")
    with PostgresServer(durable=True) as server:
        for label, chats in {"claimed": 0, "delivered to 100 chats": 100, "delivered to 1 chat": 1}.items():
            rates = [messages_a_second(server, daemons, messages, chats) for daemons in (1, 3)]
            print(f"{label:24}" + "".join(f"{rate:12,.0f}" for rate in rates), flush=True)


if __name__ == "__main__":
    main()
