"""What each mechanism of the search is worth: ablation.py [--suite holdout|hazards] [--seeds 20].

Each variant is krigd with one line of its source changed, built in a temporary folder. So the
product needs no switch that only a benchmark would use.
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import scoring
from daemon import Daemon
from efficiency import choose_problems, trace_folder
from optimizers import PEERS
from problem import Problem
from recording import load, record

ROOT = Path(__file__).parents[1]
CHOICE, STRATEGY = "core/surrogate/choice.c", "core/search/strategy.c"
FORM_ALLOWED = "return kernel && levels &&"


def forbid(condition: str) -> tuple[str, str, str]:
    return CHOICE, FORM_ALLOWED, f"return !({condition}) && kernel && levels &&"


# What is taken out, and the file, the text and its replacement that do so.
VARIANTS = {
    "Nothing": forbid("false"),
    "Output warps": forbid("form->warp != KG_WARP_NONE"),
    "Trend terms": (CHOICE, "_AUTO] = KG_TREND_QUADRATIC", "_AUTO] = KG_TREND_CONSTANT"),
    "The bowl among them": ("core/gp/trend.c", "add_monomial(trend, a, a, square);", ";"),
    "Choice of kernel": forbid("form->kernel != KG_MATERN52"),
    "Log inputs": forbid("form->log_inputs"),
    "The full metric": forbid("form->sheared"),
    "The additive kernel": forbid("form->additive"),
    "Jitter as low as 1e-13 (1e-6)": (
        "core/gp/gp.c",
        "LEAST_JITTER = 1e-13",
        "LEAST_JITTER = 1e-6",
    ),
    "The constrained solve": ("core/search/maximize.c", "first = true", "first = false"),
    "Starting near the centre": ("core/search/fill.c", "count <= design_size", "!count"),
    "A small first design (d + 1)": ("core/search/propose.c", "variables / 2 + 2", "variables + 1"),
    "Tempered doubt": (STRATEGY, "    temper_doubt(plan);", "(void)temper_doubt;"),
}

# The same, for mechanisms that only the problems of hazards.py call on.
SAFEGUARDS = {
    "Nothing": forbid("false"),
    "The additive kernel": forbid("form->additive"),
    "Correlated levels": forbid("form->correlated_levels"),
    "Switching variables off": ("core/gp/prior.c", "OFF_CHANCE = 0.02", "OFF_CHANCE = 0"),
    "Leaving a spent basin": (STRATEGY, "SMALL_GAIN = 3e-5", "SMALL_GAIN = -1"),
    "Logs of amounts that start at 0": forbid("form->stretched"),
    "Warps that see past huge results": ("core/gp/prior.c", "DWARFED = -7", "DWARFED = -1e9"),
    "Huge results as failures": ("core/search/penalties.c", "loss >= penalty", "false"),
    "Stepping past accidents": ("core/search/accidents.c", "if (!isnan(score) &&", "if (false &&"),
    "Clipped constraints": ("core/search/clipping.c", "if (!looks_clipped(data))", "if (true)"),
    "Pass-or-fail constraints": (
        "core/search/verdicts.c",
        "if (!holds_verdicts(data))",
        "if (true)",
    ),
}


def build(source: Path, file: str, text: str, replacement: str) -> None:
    original = (ROOT / file).read_text()
    if text not in original:
        raise ValueError(f"{file} no longer holds {text!r}")
    (source / file).write_text(original.replace(text, replacement))
    subprocess.run(["ninja", "-C", source / "build", "krigd"], check=True, capture_output=True)
    (source / file).write_text(original)


def speedups(binary: Path, problems: list[Problem], seeds: int, folder: Path) -> dict[str, float]:
    peers = [load(folder / f"{peer}.jsonl") for peer in PEERS]
    scores = {}
    with Daemon(binary=str(binary)) as daemon:
        os.environ["KRIGD_URL"] = f"http://{daemon.address}"
        for problem in problems:
            recorded = [peer[problem.name].values() for peer in peers if problem.name in peer]
            traces = [[run.gaps for run in runs] for runs in recorded]
            bars = scoring.bars(traces) if traces else dict.fromkeys(scoring.TARGETS[:3], 1.0)
            runs = [record("krigd", problem, seed, enough=min(bars)).gaps for seed in range(seeds)]
            scores[problem.name] = scoring.speedup(runs, bars)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="suite")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--traces", type=Path, default=Path(__file__).parent / "traces")
    args = parser.parse_args()
    problems = choose_problems(args.suite, None, 1)
    folder = trace_folder(args.traces, args.suite, 1)

    print("| Taken out | Change in speed-up | Hardest hit |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "krigd"
        shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".git", "build", "build-*"))
        setup = ["meson", "setup", "build", "-Dtests=disabled"]
        subprocess.run(setup, cwd=source, check=True, capture_output=True)
        whole: dict[str, float] = {}
        for name, change in (SAFEGUARDS if args.suite == "hazards" else VARIANTS).items():
            build(source, *change)
            scores = speedups(source / "build" / "krigd", problems, args.seeds, folder)
            whole = whole or scores
            shares = {problem: scores[problem] / whole[problem] for problem in scores}
            hit = min(shares, key=shares.__getitem__)
            gain = statistics.geometric_mean(shares.values()) - 1
            print(f"| {name} | {gain:+.0%} | {hit}, {shares[hit] - 1:+.0%} |", flush=True)


if __name__ == "__main__":
    main()
