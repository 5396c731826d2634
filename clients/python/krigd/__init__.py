"""A client for krigd, the ask-and-tell optimization daemon."""

from .client import Client, Study, Trial, Value
from .loop import minimize
from .transport import Busy, Ended, KrigdError, Refused, Unreachable

__all__ = [
    "Busy",
    "Client",
    "Ended",
    "KrigdError",
    "Refused",
    "Study",
    "Trial",
    "Unreachable",
    "Value",
    "minimize",
]
