"""For bulk writes. A commit mostly waits for the disk, and meanwhile the job can go on."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections


@contextmanager
def committing(open_transaction: ExitStack) -> Iterator[None]:
    """Ends the transaction on another thread. The block must not use the database."""
    own = connections[DEFAULT_DB_ALIAS]

    def commit() -> None:
        connections[DEFAULT_DB_ALIAS] = own
        open_transaction.close()

    own.inc_thread_sharing()
    try:
        with ThreadPoolExecutor(1) as other_thread:
            committed = other_thread.submit(commit)
            yield
        committed.result()
    finally:
        own.dec_thread_sharing()


@contextmanager
def cache_of(size: int) -> Iterator[None]:
    """In bytes. With its usual 2 MB, SQLite writes pages out early and has to read them back."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute(f"PRAGMA cache_size = -{size // 1024}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size = {usual}")
