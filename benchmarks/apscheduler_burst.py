"""The burst on APScheduler 3 with its SQLite job store. Run by the peers' Python: URL DATABASE WAITING DUE."""

import asyncio
import sys
import time
from datetime import UTC, datetime

import aiohttp
from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from sqlalchemy import create_engine, event

session = None


async def post(url, target):
    async with session.post(url, json={"target": target, "text": "now"}) as reply:
        await reply.read()


def scheduler_on(engine):
    return AsyncIOScheduler(jobstores={"default": SQLAlchemyJobStore(engine=engine)}, timezone=UTC)


async def main(url, database, waiting, due):
    global session
    # Only filling the store skips the syncs; the measured scheduler has SQLite's defaults.
    quick = create_engine(f"sqlite:///{database}")
    event.listen(quick, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = OFF"))
    filler = scheduler_on(quick)
    filler.start(paused=True)

    def add(count, at):
        for number in range(count):
            when = datetime.fromtimestamp(at, UTC)
            filler.add_job(post, "date", run_date=when, args=[url, number % 100], misfire_grace_time=None)

    add(waiting, time.time() + 86400)
    add(due, due_at := int(time.time()) + 6)
    assert time.time() < due_at - 1, "filling the store took too long"
    async with aiohttp.ClientSession() as session:
        scheduler_on(create_engine(f"sqlite:///{database}")).start()
        print(due_at, flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])))
