"""`minimize`: the loop of ask, evaluate and tell, over any executor."""

import math
import threading
import time
import traceback
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any, SupportsFloat

from .client import Client, Json, Results, Study, Trial, Value
from .transport import Busy, Ended, KrigdError, Refused, encode, log, pauses

Function = Callable[[dict[str, Any]], SupportsFloat | Results]
Range = tuple[float, float] | tuple[float, float, str] | range | list[Value]

DEFAULT_LEASE_SECONDS = 120
BEATS_PER_LEASE = 4
MOST_PER_ASK = 1000
LONGEST_NOTE = 500


def minimize(
    function: Function,
    space: Study | Mapping[str, Range],
    *,
    budget: int | None = None,
    name: str | None = None,
    client: Client | None = None,
    executor: Executor | None = None,
    jobs: int | None = None,
    max_failures: int = 20,
) -> Study:
    """Calls `function(params)` for each trial until the study ends, and returns the study.

    `space` is a study, or maps names to `(min, max)`, `(min, max, "log")`, a `range` or a list
    of choices, from which a study called `name` is made. The same name resumes it.
    `budget` sets the study's budget, which earlier trials count towards.

    The function returns a number, or a mapping from outputs to numbers. If it raises, the trial
    has failed; `max_failures` in a row end the loop. With an executor, `jobs` run at once;
    the standard library's pools are filled by default.
    """
    jobs = _count_jobs(executor, jobs)
    if isinstance(space, Study):
        study = space
    elif budget is None:
        raise ValueError("give a budget: the number of evaluations")
    else:
        name = name or f"minimize-{uuid.uuid4().hex[:12]}"
        study = (client or Client()).create(name, _spec_of(space))
    spec = (study.status() if budget is None else study.edit(budget=budget))["spec"]
    _Loop(function, study, spec, executor or _InThisThread(), jobs, max_failures).run()
    return study


def _count_jobs(executor: Executor | None, jobs: int | None) -> int:
    if jobs is None:
        jobs = getattr(executor, "_max_workers", None) if executor else 1
    if jobs is None or jobs < 1:
        raise ValueError("give jobs: how many trials the executor can run at once")
    if jobs > 1 and executor is None:
        raise ValueError("more than one job needs an executor")
    return jobs


def _variable_of(name: str, span: Range) -> Json:
    if isinstance(span, list):
        return {"name": name, "type": "categorical", "values": span}
    if isinstance(span, range) and span:
        bounds = {"min": min(span[0], span[-1]), "max": max(span[0], span[-1])}
        return {"name": name, "type": "int", "step": abs(span.step), **bounds}
    if isinstance(span, tuple) and len(span) in (2, 3) and isinstance(span[0], Real):
        return {
            "name": name,
            "type": "float",
            **dict(zip(("min", "max", "scale"), span, strict=False)),
        }
    raise ValueError(f'{name}: give (min, max), (min, max, "log"), a range or a list, not {span!r}')


def _spec_of(space: Mapping[str, Range]) -> Json:
    return {
        "variables": [_variable_of(name, span) for name, span in space.items()],
        "objectives": [{"name": "objective", "goal": "minimize"}],
    }


@dataclass(frozen=True)
class _Failure:
    note: str
    trace: str


def _attempt(function: Function, params: dict[str, Any]) -> Any:
    """Runs on the worker, so that an exception in a future is always the executor's own."""
    try:
        return function(params)
    except Exception as error:
        note = f"{type(error).__name__}: {error}".encode(errors="replace").decode()
        return _Failure(note.replace("\0", "")[:LONGEST_NOTE], traceback.format_exc())


def _keepable(value: Any) -> Any:
    """A by-product that JSON cannot hold, such as a fitted model, must not cost the result."""
    try:
        encode(value)
    except (TypeError, ValueError):
        return repr(value)[:LONGEST_NOTE]
    return value


class _InThisThread(Executor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


class _Leases:
    """Renews the leases of the trials in hand, from a thread of its own."""

    def __init__(self, study: Study, seconds: float):
        self.study, self.seconds = study.with_patience(0), seconds
        self.held: set[int] = set()
        self.closed = threading.Event()
        self.thread = threading.Thread(target=self._beat, daemon=True)
        self.thread.start()

    def _beat(self) -> None:
        while not self.closed.wait(self.seconds / BEATS_PER_LEASE):
            for trial in self.held.copy():
                with suppress(KrigdError):  # a late result is welcome all the same
                    self.study.heartbeat(trial, self.seconds)

    def release(self, trial: int) -> None:
        """Lets a lease run out at once: that frees the budget, and says nothing of the point."""
        self.held.discard(trial)
        with suppress(KrigdError):
            self.study.heartbeat(trial, 0.001)

    def close(self) -> None:
        self.closed.set()
        for trial in self.held.copy():
            self.release(trial)


class _Loop:
    def __init__(
        self,
        function: Function,
        study: Study,
        spec: Json,
        executor: Executor,
        jobs: int,
        max_failures: int,
    ):
        self.function, self.executor = function, executor
        self.jobs, self.max_failures = jobs, max_failures
        self.study = study.with_patience(math.inf)  # a result is worth any wait
        lists = ("objectives", "constraints", "outputs")
        self.outputs = [output["name"] for key in lists for output in spec.get(key) or []]
        self.leases = _Leases(study, spec.get("lease_seconds") or DEFAULT_LEASE_SECONDS)
        self.running: dict[Future[Any], Trial] = {}
        self.fruitless = 0
        self.ended = False
        self.error: Exception | None = None  # raised once the running trials have been told

    def run(self) -> None:
        try:
            self._turn_until_done()
        finally:
            self._salvage()
            self.leases.close()
        if self.error:
            raise self.error

    def _turn_until_done(self) -> None:
        delays = pauses()
        while self.running or not (self.ended or self.error):
            busy = not self._fill()
            delays = delays if busy else pauses()
            if not self.running:
                time.sleep(next(delays) if busy else 0)
                continue
            done, _ = wait(self.running, next(delays) if busy else None, FIRST_COMPLETED)
            for future in done:
                self._settle(future)

    def _fill(self) -> bool:
        """False if the study has nothing to hand out just now."""
        try:
            while not (self.ended or self.error) and len(self.running) < self.jobs:
                count = min(self.jobs - len(self.running), MOST_PER_ASK)
                trials = self.study.ask_many(count, wait=False, lease_seconds=self.leases.seconds)
                self.leases.held.update(trial.id for trial in trials)
                for trial in trials:
                    future = self.executor.submit(_attempt, self.function, dict(trial.params))
                    self.running[future] = trial
        except Busy:
            return False
        except Ended:
            self.ended = True
        except Exception as error:
            self.error = error
        return True

    def _settle(self, future: Future[Any]) -> None:
        trial = self.running[future]
        try:
            trouble = self._report(trial, future)
        except (Refused, TypeError, ValueError) as error:
            trouble = f"trial {trial.id} at {trial.params} gave {future.result()!r}, but {error}"
            log.error("%s", trouble)
            self.error = self.error or KrigdError(trouble)
            self.leases.release(trial.id)
        del self.running[future]
        self.leases.held.discard(trial.id)
        self.fruitless = self.fruitless + 1 if trouble else 0
        if self.fruitless >= self.max_failures:
            message = f"{self.fruitless} trials in a row gave no result; the last: {trouble}"
            self.error = self.error or KrigdError(message)

    def _report(self, trial: Trial, future: Future[Any]) -> str | None:
        """Returns why there was no result, if there was none."""
        if future.cancelled() or future.exception():
            trouble = "it was cancelled" if future.cancelled() else repr(future.exception())
            log.warning("the executor lost trial %d: %s", trial.id, trouble)
            self.leases.release(trial.id)
            return trouble
        outcome = future.result()
        if isinstance(outcome, _Failure):
            log.warning("trial %d failed at %s\n%s", trial.id, trial.params, outcome.trace)
            return self.study.fail(trial, outcome.note).note
        told = self.study.tell(trial, **self._record_of(outcome))
        log.info("trial %d %s: %s at %s", told.id, told.status, told.results, told.params)
        return None if told.status == "completed" else f"the function gave {outcome!r}"

    def _record_of(self, outcome: Any) -> Json:
        if not isinstance(outcome, Mapping):
            if len(self.outputs) > 1:
                raise TypeError(f"the function must return a mapping with the keys {self.outputs}")
            return {"results": {self.outputs[0]: float(outcome)}}
        results = {name: outcome[name] for name in self.outputs if name in outcome}
        extra = {
            str(name): _keepable(value) for name, value in outcome.items() if name not in results
        }
        return {"results": results} | ({"extra": extra} if extra else {})

    def _salvage(self) -> None:
        """After an interruption, tells what has finished and withdraws the rest."""
        self.study = self.study.with_patience(0)
        for future, trial in list(self.running.items()):
            if future.cancel() or not future.done():
                continue
            try:
                self._settle(future)
            except KrigdError as error:
                log.error("trial %d gave %r, but %s", trial.id, future.result(), error)
