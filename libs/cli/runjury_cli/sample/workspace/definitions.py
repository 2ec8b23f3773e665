"""The workspace's suite file, and how the later versions of its support agent differ from the first."""

from pathlib import Path

from runjury.suite.file import read_suite
from runjury_cli.sample.workspace.assistant import SECOND_MODEL
from runjury_cli.sample.workspace.shop import Json

SUPPORT = "sample-support"
ORDER_DESK = "sample-order-desk"
FAQ = "sample-faq"
CONVERSATIONS = "sample-conversations"
QUESTIONS = "sample-questions"
SMOKE = "sample-order-desk-smoke"
JUDGE = "scripted-sample-judge"
EMBEDDER = "scripted-sample-embeddings"
MODEL_NAMES = {1: "scripted-sample-1", 2: SECOND_MODEL}
RELEASES = {1: "sample-1.8", 2: "sample-2.0"}


class Definitions:
    def __init__(self, shop_url: str, run_as: str) -> None:
        self.suite = read_suite(Path(__file__).with_name("suite.yaml"), environment={"SHOP": shop_url}).document
        for evaluation in self.suite["evaluations"]:
            evaluation["run_as"] = run_as

    def support(self, version: int) -> Json:
        """Version 3 is the draft: it takes back the second's change of prompt, and keeps its model."""
        first: Json = self.suite["agents"][0]
        changes = {
            1: {},
            2: {"model": SECOND_MODEL, "prompt": f"{first['prompt']}Reassure customers who wait for a parcel.\n"},
            3: {"model": SECOND_MODEL, "prompt": f"{first['prompt']}Give a delivery day only as an estimate.\n"},
        }
        return first | changes[version]
