"""Convergence plots: each optimizer's median gap against evaluations, a panel per problem."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from optimizers import PEERS
from scoring import Runs

PANELS_ACROSS = 5
SMALLEST_GAP = 1e-6  # A logarithmic axis has no place for zero.


def plot(table: dict[str, dict[str, Runs]], highlighted: str, output: Path) -> None:
    """A curve starts once more than half of its runs have a feasible point."""
    across = min(PANELS_ACROSS, len(table))
    down = math.ceil(len(table) / across)
    figure = Figure(figsize=(max(2.3 * across, 6), 1.9 * down + 0.8), layout="constrained")
    lines = {}
    for place, (problem, row) in enumerate(table.items(), 1):
        panel = figure.add_subplot(down, across, place, yscale="log")
        panel.set_title(problem, fontsize=9)
        panel.tick_params(which="both", labelsize=7)
        for name, runs in row.items():
            median = np.maximum(np.median(runs, axis=0), SMALLEST_GAP)
            color, width = ("black", 2) if name == highlighted else (f"C{PEERS.index(name)}", 1)
            (lines[name],) = panel.plot(range(1, len(median) + 1), median, c=color, lw=width)
    figure.legend(
        lines.values(), lines, loc="outside upper center", ncols=len(lines), frameon=False
    )
    figure.supxlabel("evaluations", fontsize=9)
    figure.supylabel("median gap", fontsize=9)
    figure.savefig(output, dpi=100)
