"""How well the check `grounded` agrees with people, and what it costs, by the command that users run.

    python -m tests.real_model.entailment tuning|held-out|summedits [--json FILE]

Change the check by what the tuning rows show, and report the others.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.real_model.grounded import PARTS, figures, rows_of
from tests.support import local_models
from tests.support.data import public_data

TRIVIAL_ROWS = [{"context": "It is.", "response": "It is.", "grounded": label} for label in (True, False)]


def calibrated(rows, report):
    """Each row's outcome, and the CPU seconds of the whole command."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        examples = folder / "examples.json"
        report = report or folder / "report.json"
        examples.write_text(json.dumps(list(map(example_of, rows))))
        command = [Path(sys.executable).with_name("runjury"), "calibrate", examples, "--check", "grounded"]
        environment = os.environ | {"PYTHONPATH": str(local_models.packages())}
        before = cpu_seconds()
        subprocess.run([*command, "--data", folder / "data", "--json", report], check=True, env=environment)
        judged = json.loads(report.read_text(encoding="utf-8"))["examples"]
    return [example["outcomes"][0] for example in judged], cpu_seconds() - before


def example_of(row):
    question = row.get("question", "Summarize this.")
    return {"context": row["context"], "question": question, "response": row["response"], "label": row["grounded"]}


def cpu_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=[*PARTS, "summedits"])
    parser.add_argument("--json", type=Path, help="Keep the report of `runjury calibrate`, with every score, here.")
    arguments = parser.parse_args()
    if arguments.part in PARTS:
        rows = rows_of(arguments.part)
    else:
        rows = list(map(json.loads, public_data("grounded_summedits.jsonl").read_text(encoding="utf-8").splitlines()))
    outcomes, seconds = calibrated(rows, arguments.json)
    verdicts = [{"passed": True, "failed": False}.get(outcome["status"]) for outcome in outcomes]
    print("Decided rows:", figures(rows, verdicts))
    print("With undecided as not passed:", figures(rows, list(map(bool, verdicts))))
    _, start_up = calibrated(TRIVIAL_ROWS, None)
    each = (seconds - start_up) / len(rows)
    print(f"{seconds:.0f} CPU seconds: {start_up:.0f} to start and load the model, and {each:.2f} for each row")


if __name__ == "__main__":
    main()
