"""Runs many jobs on all cores, or on a Ray cluster, with the same results either way."""

import contextlib
import itertools
import signal
import socket
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from pickle import PicklingError
from typing import Any, TypeVar
from urllib.parse import urlsplit

from gbcore.errors import Error, InvalidValueError

Item = TypeVar("Item")
Result = TypeVar("Result")

_RETRIES = 5
_JOBS_AHEAD = 8  # for each worker, so that one slow job leaves no core idle
_KEEPS_DYING = f"A worker died {_RETRIES + 1} times on one job; check for a crash or a lack of memory."
_NOT_PORTABLE = "The job uses what cannot be sent to a worker, such as an open file; open it there, or use one worker."


def run_jobs(
    function: Callable[[Item], Result], items: Iterable[Item], *, ray: str | None = None, workers: int | None = None
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item, in order.

    The jobs run in `workers` processes, by default one a core, or on the Ray cluster at the address `ray`, whose nodes
    need gbcore installed. A job whose worker dies is run again, so it should depend on its item alone. An exception in
    a job is raised here, in its turn. Closing the generator ends the jobs under way.

    An iterator that has run out is asked again after each result, so later jobs may follow from earlier ones.
    """
    if workers is not None and workers < 1:
        raise InvalidValueError(f"{workers} workers cannot run anything; ask for one or more.")
    if ray is not None:
        yield from _on_ray(function, iter(items), ray)
    elif workers == 1:
        yield from map(function, items)
    else:
        yield from _on_processes(function, iter(items), workers)


def _on_processes(function: Callable[[Item], Result], items: Iterator[Item], workers: int | None) -> Iterator[Result]:
    import loky

    workers = workers or loky.cpu_count()
    waiting: deque[Item] = deque()  # handed out, and not yet yielded
    deaths = 0  # since the last result
    while deaths <= _RETRIES:
        pool = loky.ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
        futures: deque[Future[Result]] = deque()
        try:
            while True:
                waiting.extend(itertools.islice(items, workers * _JOBS_AHEAD - len(waiting)))
                if not waiting:
                    return
                futures.extend(pool.submit(function, item) for item in list(waiting)[len(futures) :])
                result = futures.popleft().result()
                waiting.popleft()
                deaths = 0
                yield result
        except PicklingError as error:
            raise Error(_NOT_PORTABLE) from error
        except BrokenExecutor:
            deaths += 1
        finally:
            pool.shutdown(kill_workers=bool(waiting))
    raise Error(_KEEPS_DYING)


def _on_ray(function: Callable[[Item], Result], items: Iterator[Item], address: str) -> Iterator[Result]:
    with _connected(address) as ray:
        shared = ray.put(function)
        task = ray.remote(max_retries=_RETRIES, scheduling_strategy="SPREAD")(_call)
        waiting: deque[Any] = deque()
        try:
            while True:
                room = max(1, int(ray.cluster_resources().get("CPU", 1))) * _JOBS_AHEAD - len(waiting)
                waiting.extend(task.remote(shared, item) for item in itertools.islice(items, max(0, room)))
                if not waiting:
                    return
                yield ray.get(waiting.popleft())
        except ray.exceptions.RayTaskError as error:
            raise error.cause from error
        except ray.exceptions.WorkerCrashedError as error:
            raise Error(_KEEPS_DYING) from error
        except ray.exceptions.RayError as error:
            raise Error(f"The Ray cluster at {address} failed ({type(error).__name__}); check its logs.") from error
        finally:
            for job in waiting:
                ray.cancel(job, force=True)


def _call(function: Callable[[Item], Result], item: Item) -> Result:
    return function(item)


@contextlib.contextmanager
def _connected(address: str) -> Iterator[Any]:
    """The `ray` module, connected. A connection that the caller has made is used as it is, and left open."""
    try:
        import ray
    except ImportError:
        raise Error("Running on a cluster needs Ray; install it with `pip install ray`.") from None
    if ray.is_initialized():
        yield ray
        return
    try:
        if address != "auto":  # Ray would try for minutes
            place = urlsplit(address if "://" in address else f"//{address}")
            if not (place.hostname and place.port):
                raise ValueError(address)
            socket.create_connection((place.hostname, place.port), timeout=10).close()
        ray.init(address, logging_level="error", log_to_driver=False)
    except (OSError, ValueError):
        raise Error(f"No Ray cluster answers at {address!r}; give the HOST:PORT that `ray start` printed.") from None
    try:
        yield ray
    finally:
        ray.shutdown()
