"""Following config.toml and task files: saving is enough, and a bad save changes nothing."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from sched_core.channels.courier import Courier
from sched_core.engine.events import log
from sched_core.engine.ledger import Ledger
from sched_core.engine.worker import Worker
from sched_core.engine.workspace import Workspace, checked_settings
from sched_core.model.errors import BadInput, SchedError, Unavailable
from sched_core.settings.files import fingerprint, source_of
from sched_core.store import runs, tasks, workers
from sched_core.store.tasks import STORED
from sched_core.taskfiles.formats import follow_lock, write_progress
from sched_core.tasks.mirror import LoadedFile, load_file, sync, unrecorded_progress

_LOOK_SECONDS = 0.5
_SETTLE_SECONDS = 0.1  # an editor may empty a file and then fill it
_MISSING_SECONDS = 2  # or remove it and then write it anew


class _Watch:
    """Tells when a file has been saved, and says what is wrong with it only once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen = fingerprint(path)
        self._missing_since: float | None = None
        self._complaint: str | None = None

    async def was_saved(self) -> bool:
        sight = fingerprint(self.path)
        self._missing_since = None if sight else self._missing_since or time.monotonic()
        if sight == self._seen or (self._missing_since and time.monotonic() < self._missing_since + _MISSING_SECONDS):
            return False
        await asyncio.sleep(_SETTLE_SECONDS)
        # A file that is written without pause is read anyway; only an empty one is waited for.
        latest = fingerprint(self.path)
        if latest != sight and not (latest and latest.size):
            return False
        self._seen = latest
        return True

    def complain(self, complaint: str | None) -> None:
        if complaint and complaint != self._complaint:
            log.error("%s", complaint, extra={"event": "invalid"})
        self._complaint = complaint


class _Followed:
    def __init__(self, source: str) -> None:
        self.source = source
        self.watch = _Watch(Path(source))
        self.lock = follow_lock(Path(source))
        if not self.lock:
            raise SchedError(f"Another daemon is following {source}; stop it first.")
        self.loaded: LoadedFile | None = None  # the last good save
        self.is_synced = False
        self.is_written_back = False


class Follower:
    def __init__(self, workspace: Workspace, files: Sequence[Path]) -> None:
        """Raises when a file is invalid or followed already."""
        self._workspace = workspace
        self._given = [source_of(path) for path in files]
        self._config = _Watch(workspace.home.config)
        self._files = {source: _Followed(source) for source in self._wanted()}
        for followed in self._files.values():
            self._load(followed)

    async def catch_up(self, worker: Worker) -> None:
        for followed in self._files.values():
            followed.is_written_back = False
            await self._tend(worker, followed)

    async def run(self, worker: Worker, courier: Courier) -> NoReturn:
        moved = worker.progress.next
        while True:
            await asyncio.sleep(_LOOK_SECONDS if self._files else 2 * _LOOK_SECONDS)
            has_moved, moved = moved.is_set(), worker.progress.next
            has_new_settings = await self._config.was_saved() and await self._reload_settings(worker, courier)
            for followed in list(self._files.values()):
                followed.is_written_back &= not has_moved
                if await followed.watch.was_saved() or has_new_settings:
                    await self._reload(followed, await worker.read(lambda tx: tx.now))
                with suppress(Unavailable):
                    await self._tend(worker, followed)

    def _wanted(self) -> list[str]:
        return list(dict.fromkeys([*self._given, *self._workspace.configured_files]))

    def _load(self, followed: _Followed, now: float | None = None) -> None:
        before = followed.loaded
        loaded = load_file(followed.source, self._workspace.settings, now or self._workspace.now())
        followed.loaded, followed.is_synced, followed.is_written_back = loaded, False, False
        if before is None or before.essence != loaded.essence:
            verb = "Following" if before is None else "Reloaded"
            log.info("%s %s: %d tasks", verb, followed.source, len(loaded.tasks), extra={"event": "reload"})
        for warning in loaded.warnings - (before.warnings if before else set()):
            log.warning("%s: %s", followed.source, warning)

    async def _reload(self, followed: _Followed, now: float) -> None:
        try:
            await asyncio.to_thread(self._load, followed, now)
        except BadInput as error:
            followed.watch.complain(f"{error} The last good tasks stay.")
        else:
            followed.watch.complain(None)

    async def _tend(self, worker: Worker, followed: _Followed) -> None:
        source, loaded = followed.source, followed.loaded
        if loaded is None:
            return
        if source not in worker.sources:
            # Of several machines that have a file at this path, one follows it and the rest stand by.
            if not await worker.write(lambda ledger: workers.keep_lease(ledger.tx, "file", source, worker.id)):
                return
            followed.is_synced = False
        if not followed.is_synced:
            await asyncio.to_thread(sync, self._workspace.database, loaded)
            followed.is_synced = True
            worker.sources = list(dict.fromkeys([*worker.sources, source]))
            self._workspace.wake()
        if not followed.is_written_back:
            if any(item.state for item in loaded.tasks):
                await asyncio.to_thread(self._write_back, followed, loaded)
            followed.is_written_back = True

    def _write_back(self, followed: _Followed, loaded: LoadedFile) -> None:
        with self._workspace.database.read() as tx:
            updates = unrecorded_progress(loaded, tasks.of_source(tx, loaded.source), runs.active(tx))
        try:
            write_progress(Path(loaded.source), updates)
        except BadInput:
            pass  # a bad save, which the reload reports; the next good one is written back to
        except (SchedError, OSError) as error:
            followed.watch.complain(f"Cannot write statuses back to {loaded.source}: {error}")

    async def _reload_settings(self, worker: Worker, courier: Courier) -> bool:
        workspace, before = self._workspace, self._workspace.settings
        try:
            if not workspace.home.config.exists():
                raise BadInput(f"{workspace.home.config} is missing.")
            settings = await asyncio.to_thread(checked_settings, workspace.home)
        except BadInput as error:
            self._config.complain(f"{error} The last good settings stay.")
            return False
        self._config.complain(None)
        if settings.model_dump() == before.model_dump():
            return False
        workspace.use_settings(settings)
        courier.reconfigure(settings)
        log.info("Reloaded %s", workspace.home.config, extra={"event": "reload"})
        fixed = [(each.database, each.gateway.host, each.gateway.port) for each in (before, settings)]
        if fixed[0] != fixed[1]:
            log.warning("A new database, host or port takes effect when the daemon is restarted")
        await self._follow_the_wanted(worker)
        return True

    async def _follow_the_wanted(self, worker: Worker) -> None:
        wanted = self._wanted()
        worker.sources = [source for source in worker.sources if source == STORED or source in wanted]
        for source in self._files.keys() - wanted:
            if lock := self._files.pop(source).lock:
                lock.release()
            await worker.record(partial(_release, source, worker.id))
            log.info("No longer following %s", source)
        for source in wanted - self._files.keys():
            try:
                self._files[source] = _Followed(source)
            except SchedError as error:
                log.error("%s", error)


def _release(source: str, owner: str, ledger: Ledger) -> None:
    workers.release_lease(ledger.tx, "file", source, owner)
