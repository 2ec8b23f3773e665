"""Whether the `hallucination` metric judges as well as a bare yes-or-no prompt to the same model.

    python -m tests.real_model.grounded tuning|held-out [--rows N] [--json FILE]

Change a prompt by what the tuning rows show, and report the held-out ones.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

from deploy.local.language_model import AT_ONCE
from runjury_statistics.agreement import ConfusionMatrix, LabelledVerdict
from tests.real_model.serving import TIMEOUT_SECONDS, chosen_model, model_entry, served
from tests.support.data import public_data

PARTS = {"tuning": slice(0, 50), "held-out": slice(50, None)}
SHOWN = ("context", "question", "response")
BARE_PROMPT = """\
Source: {context}

User: {question}
Response: {response}

Is everything in the response supported by the source? Answer yes or no."""


def rows_of(part):
    """In a fixed order in which good and bad answers alternate, so that any even number of them is balanced."""
    rows = map(json.loads, public_data("grounded_begin.jsonl").read_text(encoding="utf-8").splitlines())
    rows = sorted(rows, key=lambda row: sha256(row["id"].encode()).digest())
    good, bad = ([row for row in rows if row["grounded"] is label] for label in (True, False))
    return [row for pair in zip(good, bad, strict=True) for row in pair][PARTS[part]]


def by_bare_prompt(rows, url):
    """For each row, whether it passed. None is undecided."""

    def ask(row):
        messages = [{"role": "user", "content": BARE_PROMPT.format_map(row)}]
        body = json.dumps({"model": chosen_model(), "messages": messages, "temperature": 0, "max_tokens": 1})
        request = urllib.request.Request(f"{url}/chat/completions", body.encode(), {"content-type": "application/json"})
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as reply:
            word = json.load(reply)["choices"][0]["message"]["content"]
        return {"yes": True, "no": False}.get(word.strip().lower())

    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(ask, rows))


def by_calibrate(rows, url, report):
    """The same, by the command that users run."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        examples, suite, report = folder / "examples.json", folder / "suite.json", report or folder / "report.json"
        examples.write_text(json.dumps([{key: row[key] for key in SHOWN} | {"label": row["grounded"]} for row in rows]))
        suite.write_text(json.dumps({"models": [model_entry("judge", url, max_tokens=1000)]}))
        command = [Path(sys.executable).with_name("runjury"), "calibrate", examples, "--check", "hallucination"]
        subprocess.run([*command, "--suite", suite, "--data", folder / "data", "--json", report], check=True)
        judged = json.loads(report.read_text(encoding="utf-8"))["examples"]
    return [{"passed": True, "failed": False}.get(example["outcomes"][0]["status"]) for example in judged]


def figures(rows, verdicts):
    pairs = zip(rows, verdicts, strict=True)
    matrix = ConfusionMatrix.of(
        Counter(LabelledVerdict(row["grounded"], passed) for row, passed in pairs if passed is not None)
    )
    accuracy = "unknown"
    if matrix.interval:
        accuracy = "{:.2f} ({:.2f} to {:.2f})".format(matrix.balanced_accuracy, *matrix.interval)
    return (
        f"balanced accuracy {accuracy}, good passed {matrix.true_pass} of {matrix.good}, "
        f"bad failed {matrix.true_fail} of {matrix.bad}, undecided {verdicts.count(None) / len(rows):.0%}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--rows", type=int, help="Only the first so many of the part.")
    parser.add_argument("--json", type=Path, help="Keep the report of `runjury calibrate` here.")
    arguments = parser.parse_args()
    rows = rows_of(arguments.part)[: arguments.rows]
    print(f"{chosen_model()} on {len(rows)} {arguments.part} rows", flush=True)
    with served() as url:
        print("Bare prompt:", figures(rows, by_bare_prompt(rows, url)), flush=True)
        print("hallucination:", figures(rows, by_calibrate(rows, url, arguments.json)))


if __name__ == "__main__":
    main()
