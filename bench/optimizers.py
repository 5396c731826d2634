"""krigd, random search and the peers, by name.

krigd runs at its defaults. Each peer is told when a problem is free of noise, where it has such
a switch. A peer's library is imported only when it runs.
"""

from __future__ import annotations

import http.client
import json
import os
import random
import uuid
import warnings
from collections import deque
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from adapter import Optimizer
from peer_botorch import BoTorch
from peer_egobox import EgoboxAskTell
from peer_optuna import OptunaGP
from peer_smt import SmtEgo
from problem import Params, Problem, Results, failed

warnings.filterwarnings("ignore")


class Krigd(Optimizer):
    """The daemon at KRIGD_URL, over one kept-alive HTTP connection."""

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__(problem, seed)
        url = urlsplit(os.environ.get("KRIGD_URL", "http://127.0.0.1:8951"))
        self.connection = http.client.HTTPConnection(url.netloc)
        self.path = f"/v1/studies/bench-{uuid.uuid4().hex}"
        self.pending: deque[int] = deque()
        self.call("PUT", "", problem.spec(seed))

    def call(self, method: str, suffix: str, body: Any = None) -> Any:
        headers = {"Content-Type": "application/json"}
        payload = None if body is None else json.dumps(body).encode()
        self.connection.request(method, self.path + suffix, payload, headers)
        response = self.connection.getresponse()
        reply = json.load(response)
        if response.status >= 300:
            raise RuntimeError(f"{method} {suffix}: {response.status} {reply}")
        return reply

    def ask(self) -> Params:
        trial = self.call("POST", "/ask", {})["trials"][0]
        self.pending.append(trial["id"])
        return dict(trial["params"])

    def tell(self, params: Params, results: Results) -> None:
        super().tell(params, results)
        which: dict[str, Any] = (
            {"id": self.pending.popleft()} if self.pending else {"params": params}
        )
        outcome = {"status": "failed"} if failed(results) else {"results": results}
        self.call("POST", "/tell", {**which, **outcome})

    def recommend(self) -> Params:
        recommendation = self.call("GET", "/best").get("recommendation")
        return dict(recommendation["params"]) if recommendation else super().recommend()


class RandomSearch(Optimizer):
    """The floor: a sound metric scores it far below 1."""

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__(problem, seed)
        self.rng = random.Random(f"random search {seed}")

    def ask(self) -> Params:
        return self.problem.random_params(self.rng)


OPTIMIZERS: dict[str, Callable[[Problem, int], Optimizer]] = {
    "krigd": Krigd,
    "random": RandomSearch,
    "optuna-gp": OptunaGP,
    "botorch": BoTorch,
    "egobox-ask": EgoboxAskTell,
    "smt-ego": SmtEgo,
}
EGOBOX_LOOP = "egobox"  # It calls the function itself, so it is no Optimizer.
PEERS = ["optuna-gp", "botorch", EGOBOX_LOOP, "egobox-ask", "smt-ego"]
