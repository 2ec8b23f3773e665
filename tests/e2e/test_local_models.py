"""Real local models in a server: `grounded`, and `text_similarity` against people's scores in the STS benchmark."""

import json
import os

import pytest

from tests.services.ingest.publishing import event, publish
from tests.support import local_models
from tests.support.api import eventually, steps_of, suite
from tests.support.chat import live
from tests.support.data import public_data
from tests.support.deployments import Embedded
from tests.support.local_models import SMALL_MODEL

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]
CHOSEN = os.environ.get("RUNJURY_TEST_EMBEDDING_MODEL")


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    settings = {"RUNJURY_EMBEDDING_MODEL": CHOSEN or SMALL_MODEL, "PYTHONPATH": local_models.packages()}
    with Embedded(tmp_path_factory.mktemp("local"), forked=False, **settings) as running:
        yield running


def test_grounded_decides_published_turns_without_any_judge(deployment):
    api = deployment.api
    spec = {"identifier": "facts", "live_checks": [live("facts", "grounded", "review", sample=1)]}
    assert api.call("POST", "/v1/agents", spec)["warnings"] == []
    context = ["You can return an item within 14 days."]
    answers = {"Items can be returned within 14 days.": "passed", "Items can be returned within 30 days.": "failed"}

    publish(api, [*(event("facts", answer=answer, context=context) for answer in answers), event("facts")])

    def statuses():
        turns = api.items("/v1/turns", agent="facts")
        found = {turn["answer"]: one["status"] for turn in turns for one in turn["outcomes"]}
        return len(found) == 3 and found

    assert eventually(statuses, within=600) == answers | {"On its way.": "undecided"}
    assert api.call("POST", "/v1/agents/facts/reviews", {"check": "facts"})["judged"] == 2


def test_the_scores_rank_sentence_pairs_as_people_do(deployment, agent):
    """With RUNJURY_TEST_EMBEDDING_MODEL set, it also prints that model's figures for Dutch and French."""
    from scipy.stats import spearmanr

    rows = [json.loads(line) for line in public_data("stsb.jsonl").read_text().splitlines()]
    agent.respond = lambda received: received.message
    correlations = {}
    for language in ("en", "nl", "fr") if CHOSEN else ("en",):
        cases = [{"question": row[language][0], "expected": row[language][1]} for row in rows]
        test_set = {"methods": [{"kind": "text_similarity"}], "cases": cases}
        deployment.api.apply(suite(language, agent.url, test_set=test_set))
        report = deployment.api.finished(deployment.api.start(language), within=170)
        outcomes = [played["outcomes"][0] for played in steps_of(report)]
        scores = [outcome["score"] for outcome in outcomes]
        assert [outcome["status"] for outcome in outcomes] == ["passed" if s >= 0.7 else "failed" for s in scores]
        assert {outcome["judge"]["name"] for outcome in outcomes} == {CHOSEN or SMALL_MODEL}
        correlations[language] = round(float(spearmanr(scores, [row["score"] for row in rows]).statistic), 3)

    print(correlations)
    assert correlations["en"] >= 0.8
