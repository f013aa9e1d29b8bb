"""One writer at a time, and readers that never hold a writer up.

The audit chain has to be extended in order anyway. Taking that one lock at the start of each
write makes every check-then-write exact on both databases, with no row locks to get wrong.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection, transaction

POSTGRES_WRITE_LOCK = 0x626C696E64


@contextmanager
def writing() -> Iterator[None]:
    """A write transaction, as a block or a decorator. Keep it short: other writers wait."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [POSTGRES_WRITE_LOCK])
            yield
    elif connection.in_atomic_block:
        with transaction.atomic():
            yield
    else:
        # SQLite's own busy wait polls and starves writers; the kernel queues them.
        with Path(f"{connection.settings_dict['NAME']}.lock").open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            with transaction.atomic():
                transaction.on_commit(lock.close)  # before callbacks, which may write again
                yield


@contextmanager
def snapshot() -> Iterator[None]:
    """A read-only view of one moment, for reports and exports."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic():
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            # Starting parallel workers for each batch of an export costs more than they save.
            _execute("SET LOCAL max_parallel_workers_per_gather = 0")
            yield
    else:
        _execute("PRAGMA query_only = ON")
        mode = connection.transaction_mode  # type: ignore[attr-defined]
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
        try:
            with transaction.atomic():
                yield
        finally:
            connection.transaction_mode = mode  # type: ignore[attr-defined]
            _execute("PRAGMA query_only = OFF")


def _execute(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)
