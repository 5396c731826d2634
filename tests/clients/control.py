"""Runs the real krigctl against a daemon of the harness."""

import os
import subprocess
from pathlib import Path

from harness import BINARY

KRIGCTL = str(Path(BINARY).resolve().with_name("krigctl"))


def keep_port(daemon):
    """Makes a daemon come back where its clients look for it."""
    daemon.command[daemon.command.index("--listen") + 1] = f"127.0.0.1:{daemon.port}"
    return daemon


class Control:
    def __init__(self, daemon, folder):
        self.daemon, self.folder, self.started = daemon, folder, []

    def start(self, *words, env=None, **streams):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("KRIGD_")}
        process = subprocess.Popen(
            [KRIGCTL, *map(str, words)],
            env=inherited | {"KRIGD_URL": self.daemon.url} | (env or {}),
            cwd=self.folder,
            text=True,
            errors="replace",
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams,
        )
        self.started.append(process)
        return process

    def __call__(self, *words, status=0, stdin="", env=None):
        """Gives standard output after a success, and standard error after a failure."""
        process = self.start(*words, env=env)
        output, errors = process.communicate(stdin, timeout=60)
        assert process.returncode == status, errors
        return errors if status else output

    def spooled(self, ending):
        return [path.read_text() for path in self.folder.glob(f"*.{ending}")]

    def stop_all(self):
        for process in self.started:
            process.terminate()
            process.wait(30)
