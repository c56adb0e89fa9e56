"""Runs the built gpufault program with the interpreter that runs these tests."""

import json
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

PROGRAM = Path(__file__).parents[2] / "build/bin/gpufault"


def gpufault(*arguments):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=False)


def run_cases(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        flags = ["--python", sys.executable, "--backend", "emulator", "--timeout", "300"]
        gpufault("run", *arguments, *flags, "--out", result)
        return json.loads(result.read_text())["trials"]


def emulate(source, *flags):
    """Returns the finished process, and its findings with each place as the text of its line."""
    with tempfile.TemporaryDirectory(" with a space") as folder:
        script, log = Path(folder, "script.py"), Path(folder, "findings.json")
        script.write_text(textwrap.dedent(source))
        process = gpufault("emulate", *flags, "--findings", log, sys.executable, script)
        findings = json.loads(log.read_text())["findings"]
        lines = script.read_text().splitlines()
    for finding in findings:
        finding["places"] = [lines[place["line"] - 1].strip() for place in finding["places"]]
    return process, findings
