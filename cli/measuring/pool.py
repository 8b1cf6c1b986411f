"""Work in several processes, with the answers in order.

Each process has one task at a time, so when one dies, it is known which task killed it and no other is lost. The
standard pools either fail every task or wait for ever.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

Task = TypeVar("Task")
Answer = TypeVar("Answer")

ANSWERS_HELD_PER_JOB = 4
"""While one task is slow, the others get no further ahead than this, so memory stays flat."""
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


def in_order(
    work: Callable[[Task], Answer], tasks: Sequence[Task], jobs: int, on_death: Callable[[Task], Answer]
) -> Iterator[Answer]:
    """With one job, or one task, the work is done in this process."""
    if min(jobs, len(tasks)) <= 1:
        yield from map(work, tasks)
        return
    idle: list[_Worker] = []
    busy: dict[Any, tuple[_Worker, int]] = {}
    answers: dict[int, Answer] = {}
    started = 0
    try:
        for due in range(len(tasks)):
            while due not in answers:
                while len(busy) < jobs and started < min(len(tasks), due + jobs * ANSWERS_HELD_PER_JOB):
                    worker = idle.pop() if idle else _Worker(work)
                    with suppress(OSError):  # If it has died, the wait below tells.
                        worker.line.send(tasks[started])
                    busy[worker.line], started = (worker, started), started + 1
                for line in wait(list(busy)):
                    worker, number = busy.pop(line)
                    try:
                        answers[number] = worker.line.recv()
                        idle.append(worker)
                    except (EOFError, OSError):
                        answers[number] = on_death(tasks[number])
                        worker.stop()
            yield answers.pop(due)
    finally:
        for worker in (*idle, *(worker for worker, _ in busy.values())):
            worker.stop()


class _Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        context = multiprocessing.get_context("spawn")
        self.line, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(work, theirs), daemon=True)
        # The libraries read these as they load, which is before any code of ours runs there.
        os.environ.update(ONE_THREAD)
        self._process.start()
        theirs.close()

    def stop(self) -> None:
        self.line.close()
        self._process.kill()
        self._process.join()


def _serve(work: Callable[[Any], Any], line: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        while True:
            line.send(work(line.recv()))
