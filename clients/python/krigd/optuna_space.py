"""Optuna declares its space as the objective runs. This reads a spec off the trials so far."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState

from .client import Json, Value

RESERVED_NAMES = ("id", "status", "worker", "key", "note")
MOST_PARENT_LEVELS = 64


class _Names:
    """Makes texts unique as krigd sees them: without regard to case or surrounding space."""

    def __init__(self, taken: Iterable[str] = ()):
        self.taken = set(taken)

    def claim(self, text: str) -> str:
        text = text.strip() if text.strip() and text.isprintable() else repr(text)
        while text.casefold() in self.taken:
            text += "_"
        self.taken.add(text.casefold())
        return text


def _hull(a: BaseDistribution, b: BaseDistribution) -> BaseDistribution:
    """An objective may change a range from trial to trial, but never the choices or the kind."""
    if a != b and isinstance(a, IntDistribution) and isinstance(b, IntDistribution):
        return IntDistribution(min(a.low, b.low), max(a.high, b.high), a.log)
    if a != b and isinstance(a, FloatDistribution) and isinstance(b, FloatDistribution):
        return FloatDistribution(min(a.low, b.low), max(a.high, b.high), a.log)
    return a


@dataclass
class Variable:
    param: str  # Optuna's name
    name: str  # krigd's
    distribution: BaseDistribution
    when: Json | None = None

    def __post_init__(self) -> None:
        # Choices may be None, NaN or both 1 and True, so krigd gets labels.
        names = _Names()
        self.labels = [names.claim(str(c)) for c in getattr(self.distribution, "choices", ())]

    def to_krigd(self, value: Any) -> Value:
        number = self.distribution.to_internal_repr(value)
        return self.labels[int(number)] if self.labels else number

    def to_number(self, value: Value) -> float:
        """A value of krigd's, in Optuna's internal form."""
        return float(self.labels.index(str(value)) if self.labels else value)

    def levels(self) -> Sequence[Value]:
        """Its values, if it is such that other variables could depend on it."""
        if isinstance(self.distribution, IntDistribution):
            span = range(self.distribution.low, self.distribution.high + 1, self.distribution.step)
            return span if len(span[: MOST_PARENT_LEVELS + 1]) <= MOST_PARENT_LEVELS else []
        return self.labels

    def filler(self) -> Value:
        """For a trial that never looked at this variable. Any value is true of it."""
        lowest: Value = self.labels[0] if self.labels else self.entry()["min"]
        return lowest

    def entry(self) -> Json:
        entry: Json = {"name": self.name} | ({"when": self.when} if self.when else {})
        kind = self.distribution
        if isinstance(kind, CategoricalDistribution):
            return entry | {"type": "categorical", "values": self.labels}
        assert isinstance(kind, IntDistribution | FloatDistribution)
        whole = isinstance(kind, IntDistribution)
        entry |= {"type": "int" if whole else "float", "min": kind.low, "max": kind.high}
        if kind.log:
            return entry | {"scale": "log"}
        return entry | ({"step": kind.step} if kind.step else {})


def _condition(child: Variable, parent: Variable, trials: Sequence[FrozenTrial]) -> Json | None:
    """The parent's values with which the child exists, if the trials bear out such a rule."""
    present: set[Value | None] = set()
    absent: set[Value | None] = set()
    for trial in trials:
        value = (
            parent.to_krigd(trial.params[parent.param]) if parent.param in trial.params else None
        )
        if child.param in trial.params:
            present.add(value)
        elif trial.state == TrialState.COMPLETE:  # another may have ended before it got there
            absent.add(value)
    if None in present or present & absent:
        return None
    return {parent.name: [level for level in parent.levels() if level not in absent]}


def _find_conditions(variables: Sequence[Variable], trials: Sequence[FrozenTrial]) -> None:
    complete = [trial for trial in trials if trial.state == TrialState.COMPLETE]
    for position, child in enumerate(variables):
        if all(child.param in trial.params for trial in complete):
            continue
        # The fewer its levels, the less likely that a parent fits by chance.
        parents = sorted(
            (v for v in variables[:position] if v.levels()), key=lambda v: len(v.levels())
        )
        child.when = next(filter(None, (_condition(child, p, trials) for p in parents)), None)


def _constraints_of(trial: FrozenTrial) -> dict[str, float]:
    return dict(getattr(trial, "constraints", {}))  # new in Optuna 5


class Space:
    """The variables and outputs of some finished trials."""

    def __init__(self, trials: Sequence[FrozenTrial], directions: Sequence[StudyDirection]):
        distributions: dict[str, BaseDistribution] = {}
        for trial in trials:
            for param, distribution in trial.distributions.items():
                distributions[param] = _hull(distributions.get(param, distribution), distribution)
        names = _Names(RESERVED_NAMES)
        self.variables = {
            param: Variable(param, names.claim(param), distribution)
            for param, distribution in distributions.items()
            if not distribution.single()
        }
        _find_conditions(list(self.variables.values()), trials)
        self.goals = {
            names.claim("value" if len(directions) == 1 else f"value_{i}"): direction.name.lower()
            for i, direction in enumerate(directions)
        }
        keys = sorted({key for trial in trials for key in _constraints_of(trial)})
        self.constraints = {key: names.claim(f"constraint_{key}") for key in keys}

    def spec(self) -> Json:
        return {
            "variables": [variable.entry() for variable in self.variables.values()],
            "objectives": [{"name": name, "goal": goal} for name, goal in self.goals.items()],
            "constraints": [{"name": name, "max": 0} for name in self.constraints.values()],
        }

    def params_of(self, trial: FrozenTrial, suggested: Json) -> Json:
        """A value for every active variable, whether the trial looked at it or not."""
        params: Json = {}
        for param, variable in self.variables.items():  # parents come first
            if param in trial.params:
                params[variable.name] = variable.to_krigd(trial.params[param])
            elif all(params.get(name) in values for name, values in (variable.when or {}).items()):
                params[variable.name] = suggested.get(variable.name, variable.filler())
        return params

    def results_of(self, trial: FrozenTrial) -> Json:
        measured = _constraints_of(trial)
        limits = {name: measured.get(key) for key, name in self.constraints.items()}
        return dict(zip(self.goals, trial.values, strict=True)) | limits
