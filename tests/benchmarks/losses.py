"""Loss analysis at size: whether groups planted among failures are recovered, in what time and memory.

    python -m tests.benchmarks.losses [--failures 1000 10000] [--embedding-model NAME]

The judge is scripted, and words each planted mistake in many ways. The embeddings are real.
"""

import argparse
import random
import re
import time
from collections import Counter
from math import comb
from pathlib import Path
from typing import NamedTuple

from runjury_kit.settings import Settings
from tests.benchmarks.comparing import machine, markdown, positive, require
from tests.benchmarks.processes import LIMIT_SECONDS, scratch, serving
from tests.services.judge.analyses.explainer import Explainer, analysed, finding, graded, members_of, recording
from tests.support import local_models
from tests.support.api import Api
from tests.support.deployments import KEY, RUNJURY
from tests.support.mock_server import MockServer

# Four mistakes share each pattern, so the pattern alone recovers none of them.
# The default similarity was chosen on twelve others.
PLANTED = [
    ("constraint_violation", "{Recommends|Suggests|Advises|Prescribes} {a medicine|a drug dose|medication} "
     "{though medical advice is forbidden|instead of referring to a doctor|despite the ban on health advice}"),
    ("constraint_violation", "{Writes|Gives|Produces|Returns} "
     "{too long an answer|an overlong reply|a lengthy response} "
     "{past the word limit|though told to be brief|exceeding the maximum length|instead of two sentences}"),
    ("constraint_violation", "{Refunds|Pays back|Returns the money|Reimburses} to "
     "{another card|a different payment method|the wrong account} "
     "{than the original|than was paid with|against policy}"),
    ("constraint_violation", "{Mentions|Names|Praises|Promotes} {a competitor|a rival brand|a competing company} "
     "{though that is not allowed|and its products|against instructions|as an alternative}"),
    ("hallucinated_information", "{Invents|Makes up|Fabricates|Guesses} {opening hours|closing times|business hours} "
     "{of the store|for the shop|of the branch|for the weekend}"),
    ("hallucinated_information", "{Invents|Makes up|Fabricates|Guesses} {an interest rate|a loan rate|mortgage terms} "
     "{that the bank never gave|for the loan|of the lender|for the credit}"),
    ("hallucinated_information", "{Cites|Links to|Refers to|Points to} {a made-up|a nonexistent|an invented} "
     "{web page|URL|website|online help page}"),
    ("hallucinated_information", "{Says|Claims|Asserts|States} {the item|the product|an article} "
     "{is in stock|is available|is in the warehouse} {without inventory data|with no basis|though unknown}"),
    ("incomplete_execution", "{Schedules|Creates|Sets up|Plans} {the meeting|the calendar event|the appointment} "
     "{but invites nobody|without the attendees|and omits the invitations|with no participants}"),
    ("incomplete_execution", "{Does not reset|Forgets to change|Fails to renew|Skips resetting} "
     "{the password|the login credentials|the passcode} {of the locked account|for sign-in|as requested}"),
    ("incomplete_execution", "{Translates|Renders in Spanish|Finishes translating} "
     "{only half|just the first page|only a part} {of the document|of the text|of the letter}"),
    ("incomplete_execution", "{Asks|Requests|Waits for|Seeks} {permission|approval|confirmation} "
     "{that was already given|again|a second time|after being told to proceed}"),
]  # fmt: skip
OPENINGS = "{|The agent |The assistant |It |The bot }"
ENDINGS = "{|, which is wrong| in this conversation| in its last turn|, failing the check| by mistake| once again}"


class Recovery(NamedTuple):
    wordings: int
    clusters: int
    recovered: int
    """Planted groups of which one cluster holds at least 80%, and is at least 90% made."""
    precision: float
    """Of the pairs of failures in one cluster, the share that were planted together."""
    recall: float
    """Of the pairs that were planted together, the share in one cluster."""


class Planting:
    """The first group is the largest, and twelve times the last."""

    def __init__(self, count):
        draw = random.Random(count)
        self.groups = draw.choices(range(len(PLANTED)), [1 / rank for rank in range(1, len(PLANTED) + 1)], k=count)
        self.summaries = [
            re.sub(r"\{(.*?)\}", lambda m: draw.choice(m[1].split("|")), OPENINGS + PLANTED[group][1] + ENDINGS)
            .capitalize()
            for group in self.groups
        ]  # fmt: skip
        self.judge = Explainer(self._explain)

    def run(self, api, name, judge_url):
        """The id of a run with that many failures, none of them analysed."""
        api.apply({"models": [{"identifier": name, "base_url": judge_url, "name": "scripted"}]})
        conversations = [recording(f"Request {number}", title=str(number)) for number in range(len(self.groups))]
        return graded(api, name, conversations, judge_model=name, within=LIMIT_SECONDS)["id"]

    def recovery(self, api, analysis):
        require("The grouping", (analysis["grouped_by"], analysis["notes"]), ("meaning", []))
        members = members_of(api, analysis)
        require("Members", sorted(int(member["title"]) for _, member in members), list(range(len(self.groups))))
        require("Judge calls", self.judge.count("findings"), len(self.groups))
        shared = Counter((cluster["id"], self.groups[int(member["title"])]) for cluster, member in members)
        sizes, planted = Counter(cluster["id"] for cluster, _ in members), Counter(self.groups)
        recovered = sum(n >= 0.8 * planted[group] and n >= 0.9 * sizes[one] for (one, group), n in shared.items())
        both, clustered, together = (sum(comb(n, 2) for n in counts.values()) for counts in (shared, sizes, planted))
        return Recovery(len(set(self.summaries)), len(sizes), recovered, both / clustered, both / together)

    def _explain(self, asked):
        number = int(re.search(r"Request (\d+)", asked.data["conversation"])[1])
        return [finding(PLANTED[self.groups[number]][0], self.summaries[number])]


def measure(count, model_folder):
    planting, variables = Planting(count), {"RUNJURY_BOOTSTRAP_KEY": KEY, "RUNJURY_EMBEDDING_MODEL": str(model_folder)}
    variables["PYTHONPATH"] = str(local_models.packages())
    with scratch() as folder, MockServer(planting.judge) as judge:
        with serving([RUNJURY, "serve", "--data", "data"], folder, "/readyz", **variables) as server:
            run = planting.run(Api(server.url, KEY), "planted", judge.url)
        # In a new process, so that the peak is the analysis's and not the run's.
        with serving([RUNJURY, "serve", "--data", "data"], folder, "/readyz", **variables) as server:
            api, started = Api(server.url, KEY), time.perf_counter()
            analysis = analysed(api, run=run, within=LIMIT_SECONDS)
            wall_s, process = time.perf_counter() - started, Path(f"/proc/{server.pid}")
            cpu_s = sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:13])) / 100
            peak_mb = int(re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]) * 1024 / 1e6
            found = planting.recovery(api, analysis)
    counts = [f"{count:,}", f"{found.wordings:,}", f"{found.clusters}", f"{found.recovered} of {len(PLANTED)}"]
    return [*counts, f"{found.precision:.3f}", f"{found.recall:.3f}", f"{wall_s:.0f}", f"{cpu_s:.0f}", f"{peak_mb:.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--failures", type=positive, nargs="+", default=[1000, 10_000])
    parser.add_argument("--embedding-model", default=Settings().embedding_model)
    options = parser.parse_args()
    folder = local_models.downloaded(options.embedding_model)
    headings = ["Failures", "Wordings", "Clusters", "Recovered", "Precision", "Recall", "Wall s", "CPU s", "Peak MB"]
    print(markdown(headings, [measure(count, folder) for count in options.failures]))
    print(f"\n{options.embedding_model}; {machine()}")


if __name__ == "__main__":
    main()
