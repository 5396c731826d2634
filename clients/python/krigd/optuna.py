"""An Optuna sampler: `optuna.create_study(sampler=KrigdSampler())`.

Optuna's storage stays the record. krigd holds a mirror of it, whose name ends in a hash of the
space. When a trial shows that the space is another, the history goes into a new mirror.
"""

import copy
import hashlib
import json
import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import optuna
from optuna.distributions import BaseDistribution
from optuna.trial import FrozenTrial, TrialState

from .client import Client, Json, Study
from .optuna_space import Space
from .transport import Ended, Unreachable, log

FINISHED = (TrialState.COMPLETE, TrialState.PRUNED, TrialState.FAIL)
ASKED = "krigd:asked"  # in a trial's system attributes, where other processes can read it
RECORDS_PER_TELL = 500


@dataclass
class _Mirror:
    study: Study
    space: Space
    told: set[int] = field(default_factory=set)

    def record_of(self, trial: FrozenTrial) -> Json:
        asked = trial.system_attrs.get(ASKED, {})
        ours = asked.get("study") == self.study.name
        record: Json = {"id": asked["id"]} if ours else {"key": f"optuna-{trial.number}"}
        record["params"] = self.space.params_of(trial, asked["params"] if ours else {})
        if trial.state == TrialState.COMPLETE:
            return record | {"results": self.space.results_of(trial)}
        # A pruned trial has no value to compare with the others, but its like is to be avoided.
        return record | {"status": "failed", "note": trial.state.name.lower()}

    def catch_up(self, trials: Sequence[FrozenTrial]) -> None:
        news = [trial for trial in trials if trial.number not in self.told and trial.params]
        for start in range(0, len(news), RECORDS_PER_TELL):
            batch = news[start : start + RECORDS_PER_TELL]
            self.study.tell_many(self.record_of(trial) for trial in batch)
            self.told.update(trial.number for trial in batch)


class KrigdSampler(optuna.samplers.BaseSampler):  # type: ignore[misc, unused-ignore]
    """Lets krigd choose every parameter that an earlier trial has shown. A new one is drawn.

    `settings` are further keys for the spec, such as `search` or `model`.
    """

    def __init__(
        self,
        client: Client | None = None,
        *,
        seed: int | None = None,
        settings: Mapping[str, Any] | None = None,
    ):
        self._client = client or Client()
        self._settings = dict(settings or {}) | ({} if seed is None else {"seed": seed})
        self._random = optuna.samplers.RandomSampler(seed)
        self._mirror: _Mirror | None = None
        self._lock = threading.Lock()

    def __getstate__(self) -> Json:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: Json) -> None:
        self.__dict__.update(state, _lock=threading.Lock())

    @property
    def mirror(self) -> Study | None:
        """The krigd study in use, for its predictions and reports."""
        return self._mirror.study if self._mirror else None

    def reseed_rng(self) -> None:
        self._random.reseed_rng()

    def infer_relative_search_space(
        self, study: optuna.Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        return {}  # Optuna would insist on one range for each, and objectives may vary theirs

    def sample_relative(
        self, study: optuna.Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        return {}

    def sample_independent(
        self,
        study: optuna.Study,
        trial: FrozenTrial,
        param_name: str,
        param_distribution: BaseDistribution,
    ) -> Any:
        asked = study._storage.get_trial_system_attrs(trial._trial_id).get(ASKED)
        if asked is None:
            asked = self._ask(study, trial)
            study._storage.set_trial_system_attr(trial._trial_id, ASKED, asked)
        number = asked.get("numbers", {}).get(param_name)
        if number is not None and param_distribution._contains(number):
            return param_distribution.to_external_repr(number)
        return self._random.sample_independent(study, trial, param_name, param_distribution)

    def after_trial(
        self,
        study: optuna.Study,
        trial: FrozenTrial,
        state: TrialState,
        values: Sequence[float] | None,
    ) -> None:
        finished = copy.copy(trial)  # Optuna stores the outcome only after this call
        finished.state, finished.values = state, values
        try:
            self._synchronize(study, finished)
        except Unreachable as error:
            log.warning("trial %d will be told with the next ask: %s", trial.number, error)

    def _ask(self, study: optuna.Study, trial: FrozenTrial) -> Json:
        mirror = self._synchronize(study)
        if mirror is None:
            return {}
        variables = mirror.space.variables
        try:
            asked = mirror.study.ask(key=f"optuna-ask-{trial.number}")
        except Ended:
            return {}  # every point has been tried, and Optuna has no way to decline a trial
        numbers = {
            param: variable.to_number(asked.params[variable.name])
            for param, variable in variables.items()
            if variable.name in asked.params
        }
        return {
            "study": mirror.study.name,
            "id": asked.id,
            "params": asked.params,
            "numbers": numbers,
        }

    def _synchronize(self, study: optuna.Study, *latest: FrozenTrial) -> _Mirror | None:
        """Gives the mirror for the space as it is now known, holding every finished trial."""
        with self._lock:
            everything = study.get_trials(deepcopy=False)
            trials = [trial for trial in everything if trial.state in FINISHED] + list(latest)
            trials.sort(key=lambda trial: trial.number)
            space = Space(trials, study.directions)
            if not space.variables:
                return None
            spec = space.spec() | self._settings
            # The first trial's start tells this study from a namesake that had another objective.
            identity = [study.study_name, str(everything[0].datetime_start), spec]
            name = _mirror_name(study.study_name, identity)
            if self._mirror is None or self._mirror.study.name != name:
                self._mirror = _Mirror(self._client.create(name, spec), space)
            self._mirror.catch_up(trials)
            return self._mirror


def _mirror_name(study_name: str, identity: Any) -> str:
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    return f"optuna-{re.sub(r'[^A-Za-z0-9._-]', '_', study_name)[:64]}-{digest[:12]}"
