"""Studies and trials. Specs and reports are the daemon's own JSON, as dictionaries."""

import json
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, SupportsFloat
from urllib.parse import quote, urlencode

from .transport import Busy, Ended, Transport, log, pauses

Value = float | int | str | bool
Results = Mapping[str, SupportsFloat | None]
Json = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    id: int
    status: str
    params: dict[str, Any]
    results: dict[str, float | None] | None
    feasible: bool | None
    origin: str
    predicted: dict[str, dict[str, float]] | None
    worker: str | None
    note: str | None
    extra: Any

    @classmethod
    def from_json(cls, trial: Json) -> "Trial":
        return cls(**{field.name: trial[field.name] for field in fields(cls)})


def _given(**values: Any) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def _query(**values: Any) -> str:
    return "?" + urlencode(_given(**values), doseq=True, quote_via=quote)


def _id_of(trial: Trial | int) -> int:
    return trial.id if isinstance(trial, Trial) else trial


class Client:
    """The daemon at `url`, or else at KRIGD_URL, or else on this machine.

    While the daemon is away, a request is repeated for up to `patience` seconds. That never hands
    out or records a trial twice.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        ca_file: str | None = None,
        patience: float = 60,
    ):
        self._transport = Transport.find(url, token, ca_file, patience)

    def create(self, name: str, spec: Mapping[str, Any]) -> "Study":
        """Creates a study, or joins the one that has this name and spec."""
        study = self.study(name)
        study.call("PUT", "", dict(spec))
        return study

    def study(self, name: str) -> "Study":
        return Study(name, self._transport)

    def studies(self) -> Iterator[Json]:
        """The status of every study."""
        return _pages(self._transport, "/v1/studies", "studies")


def _pages(transport: Transport, path: str, key: str, **filters: Any) -> Iterator[Json]:
    after = None
    while True:
        page = json.loads(transport.send("GET", path + _query(after=after, **filters)))
        yield from page[key]
        if (after := page["next"]) is None:
            return


@dataclass(frozen=True)
class Study:
    """A handle that holds no state. Threads may share it, and it can be sent to other processes."""

    name: str
    transport: Transport

    @property
    def path(self) -> str:
        return f"/v1/studies/{quote(self.name, safe='')}"

    def with_patience(self, seconds: float) -> "Study":
        return replace(self, transport=replace(self.transport, patience=seconds))

    def call(self, method: str, suffix: str = "", body: Any = None) -> Json:
        """Any route of the study, such as `call("GET", "/model")`."""
        reply: Json = json.loads(self.transport.send(method, self.path + suffix, body) or "{}")
        return reply

    def status(self) -> Json:
        return self.call("GET")

    def best(self) -> Trial | None:
        """The best feasible trial. None if there is none yet, or with several objectives."""
        best = self.status()["best"]
        return Trial.from_json(best) if best else None

    def trials(self, status: str | None = None) -> list[Trial]:
        listed = _pages(self.transport, f"{self.path}/trials", "trials", status=status)
        return [Trial.from_json(trial) for trial in listed]

    def edit(self, **patch: Any) -> Json:
        return self.call("PATCH", "", patch)

    def ask(self, **options: Any) -> Trial:
        """One trial. Takes the options of `ask_many`."""
        return self.ask_many(1, **options)[0]

    def ask_many(
        self, count: int, *, key: str | None = None, wait: bool = True, **options: Any
    ) -> list[Trial]:
        """From 1 to `count` trials. The options are the daemon's: `worker`, `fixed` and so on.

        Raises Ended when no more will come. If some may come later, it waits or raises Busy.
        """
        body = _given(count=count, key=uuid.uuid4().hex if key is None else key, **options)
        delays = pauses()
        while True:
            try:
                return [Trial.from_json(t) for t in self.call("POST", "/ask", body)["trials"]]
            except Busy:
                if not wait:
                    raise
            time.sleep(next(delays))

    def __iter__(self) -> Iterator[Trial]:
        """Asks for one trial after another, until the study ends."""
        while True:
            try:
                trial = self.ask()
            except Ended:
                return
            yield trial

    def tell(self, trial: Trial | int, results: Results, **details: Any) -> Trial:
        """The details are a record's other keys: `errors`, `gradients`, `params`, `extra`..."""
        return self.tell_many([{"id": _id_of(trial), "results": dict(results), **details}])[0]

    def fail(self, trial: Trial | int, note: str | None = None) -> Trial:
        """No result can be had at this point, so the search learns to avoid its like."""
        return self.tell_many([_given(id=_id_of(trial), status="failed", note=note)])[0]

    def tell_many(self, records: Iterable[Mapping[str, Any]]) -> list[Trial]:
        """Records all or none. One with `params` in place of an `id` is a result from elsewhere."""
        return self._tell("", {"trials": [dict(record) for record in records]})

    def import_file(self, path: str | PathLike[str], **options: Any) -> list[Trial]:
        """Tells a CSV or JSON file. The options are `ignore`, `charset` and `decimal`."""
        return self._tell(_query(**options), Path(path).read_bytes())

    def export(self) -> str:
        """Every trial, as CSV."""
        return self.transport.send("GET", f"{self.path}/trials?format=csv").decode()

    def heartbeat(self, trial: Trial | int, lease_seconds: float | None = None) -> None:
        """Renews the lease. Raises Refused, with the code "cancelled", if the trial is unwanted."""
        self.call("POST", f"/trials/{_id_of(trial)}/heartbeat", _given(lease_seconds=lease_seconds))

    def predict(self, points: Iterable[Mapping[str, Value]], **options: Any) -> list[Json]:
        body = {"points": [dict(point) for point in points], **options}
        predictions: list[Json] = self.call("POST", "/predict", body)["predictions"]
        return predictions

    def _tell(self, query: str, body: Any) -> list[Trial]:
        receipt = self.call("POST", "/tell" + query, body)
        for warning in receipt["warnings"]:
            log.warning("%s: %s", self.name, warning)
        return [Trial.from_json(trial) for trial in receipt["trials"]]
