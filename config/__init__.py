"""Settings and entry points."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

__version__ = "0.1.0"

# Every process imports this first. At the default of 700, bulk work spends a tenth of its time
# looking for cycles.
gc.set_threshold(50_000)

# BLAS threads spin while they wait for a core, which makes a report crawl on a busy server.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Otherwise pydantic looks through every installed package, and some plug-ins report what they see.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For loading code, in which looking for garbage finds none, then or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
