"""What the tests share: the bundle's paths, scratch folders, and ways to run the real scripts."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = ROOT / "scripts"
sys.dont_write_bytecode = True
sys.path.insert(0, str(SCRIPTS))


def environment(**extra):
    """The caller's environment without its harness settings, and with this Python as `python3`."""
    from helpers.inputs.settings.table import SETTINGS

    settings = {key.upper() for key in SETTINGS} | {"HARNESS_CONFIG"}
    env = {name: value for name, value in os.environ.items() if name not in settings}
    env["PATH"] = os.path.dirname(sys.executable) + os.pathsep + env["PATH"]
    env.update({name: str(value) for name, value in extra.items()})
    return env


def command(script, *args):
    return [sys.executable if str(script).endswith(".py") else "bash", str(SCRIPTS / script), *map(str, args)]


def run(script, *args, cwd=None, stdin="", **env):
    """Run one of the bundle's scripts. Keyword arguments become environment variables."""
    done = subprocess.run(
        command(script, *args),
        cwd=cwd,
        env=environment(**env),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=300,
    )
    assert "Traceback (most recent call last)" not in done.stderr, done.stderr
    return done


def report(script, *args, **options):
    """A script's JSON report, with its exit code under "exit"."""
    done = run(script, *args, REPORT_FORMAT="json", **options)
    return {**json.loads(done.stdout), "exit": done.returncode}


def findings(report):
    """A report's findings by probe."""
    return {finding["probe"]: finding for check in report["checks"] for finding in check["findings"]}


def snapshot(folder):
    return {
        path: (path.lstat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")
    }


class ScratchCase(unittest.TestCase):
    """A test with a folder of its own."""

    def setUp(self):
        self.dir = Path(tempfile.mkdtemp(prefix="harness-test-")).resolve()
        self.addCleanup(shutil.rmtree, self.dir, ignore_errors=True)

    def write(self, name, content, executable=False):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if executable:
            path.chmod(0o755)
        return path
