"""krigd, random search and the peers, by name.

krigd runs at its defaults. Each peer is told when a problem is free of noise, where it has such
a switch. A peer's library is imported only when it runs.
"""

from __future__ import annotations

import os
import random
import uuid
import warnings
from collections import deque
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from adapter import Optimizer
from daemon import Client
from peer_botorch import BoTorch
from peer_egobox import EgoboxAskTell
from peer_optuna import OptunaGP
from peer_smt import SmtEgo
from problem import Params, Problem, Results, failed

warnings.filterwarnings("ignore")


class Krigd(Optimizer):
    """The daemon at KRIGD_URL, over one kept-alive HTTP connection."""

    url_variable = "KRIGD_URL"

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__(problem, seed)
        url = urlsplit(os.environ.get(self.url_variable, "http://127.0.0.1:8951"))
        self.call = Client(url.netloc, f"/v1/studies/bench-{uuid.uuid4().hex}").call
        self.pending: deque[int] = deque()
        self.call("PUT", "", problem.spec(seed))

    def ask(self) -> Params:
        return self.ask_many(1)[0]

    def ask_many(self, count: int) -> list[Params]:
        trials = self.call("POST", "/ask", {"count": count})["trials"]
        self.pending.extend(trial["id"] for trial in trials)
        return [trial["params"] for trial in trials]

    def tell(self, params: Params, results: Results) -> None:
        self.tell_many([params], [results])

    def tell_many(self, batch: list[Params], results: list[Results]) -> None:
        records = list(map(self.record, batch, results))
        if records:
            self.call("POST", "/tell", {"trials": records})

    def record(self, params: Params, results: Results) -> dict[str, Any]:
        super().tell(params, results)
        which: dict[str, Any] = (
            {"id": self.pending.popleft()} if self.pending else {"params": params}
        )
        return which | ({"status": "failed"} if failed(results) else {"results": results})

    def recommend(self) -> Params:
        recommendation = self.call("GET", "/best").get("recommendation")
        return dict(recommendation["params"]) if recommendation else super().recommend()


class KrigdOnDisk(Krigd):
    """A second daemon, to time one that syncs to a disk beside one that does not."""

    url_variable = "KRIGD_DISK_URL"


class RandomSearch(Optimizer):
    """The floor: a sound metric scores it far below 1."""

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__(problem, seed)
        self.rng = random.Random(f"random search {seed}")

    def ask(self) -> Params:
        return self.problem.random_params(self.rng)


OPTIMIZERS: dict[str, Callable[[Problem, int], Optimizer]] = {
    "krigd": Krigd,
    "krigd-disk": KrigdOnDisk,
    "random": RandomSearch,
    "optuna-gp": OptunaGP,
    "botorch": BoTorch,
    "egobox-ask": EgoboxAskTell,
    "smt-ego": SmtEgo,
}
EGOBOX_LOOP = "egobox"  # It calls the function itself, so it is no Optimizer.
PEERS = ["optuna-gp", "botorch", EGOBOX_LOOP, "egobox-ask", "smt-ego"]
