"""The quick start, and the commands in the guides, as they are printed."""

import os
import re
import subprocess

from harness import BINARY, ROOT, Study


def run(command, folder, **variables):
    """Returns what the command printed. A file, unlike a pipe, does not wait for stray children."""
    env = os.environ | {"no_proxy": "*"} | variables
    with (folder / "output").open("w+") as output:
        done = subprocess.run(
            command, cwd=folder, env=env, stdout=output, stderr=output, timeout=60
        )
        output.seek(0)
        printed = output.read()
    assert done.returncode == 0, printed
    return printed


def follow(guide, daemon, folder):
    text = (ROOT / "docs" / "guides" / guide).read_text()
    script = "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    run(["bash", "-euo", "pipefail", "-c", script], folder, KRIGD_URL=daemon.url)


def test_quickstart(tmp_path):
    printed = run([ROOT / "examples" / "quickstart.sh"], tmp_path, KRIGD_BINARY=BINARY)
    assert abs(float(re.search(r"evaluations: (\S+)", printed)[1]) + 5.508) < 0.01


def test_lab_guide(daemon, tmp_path):
    follow("lab.md", daemon, tmp_path)
    study = Study(daemon, "coupling")
    assert study.counts() == {"completed": 10, "pending": 2}
    assert study.status()["best"]["results"] == {"yield": 85, "impurity": 1.6}


def test_worker_guide(daemon, tmp_path):
    follow("workers.md", daemon, tmp_path)
    assert Study(daemon, "pool").counts() == {"completed": 24}
