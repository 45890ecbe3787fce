"""Cancel worker threads, since only the thread that waits for them sees KeyboardInterrupt."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

# In a worker thread, a descriptor that becomes readable once its work is no longer wanted.
descriptor: ContextVar[int | None] = ContextVar("descriptor", default=None)


@contextmanager
def thread_pool(jobs: int) -> Iterator[ThreadPoolExecutor]:
    """Leaving the block drops the queued work, and ends the processes that the threads wait for."""
    reading, writing = os.pipe()
    pool = ThreadPoolExecutor(jobs, initializer=descriptor.set, initargs=(reading,))
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        os.close(writing)
        pool.shutdown()
        os.close(reading)
