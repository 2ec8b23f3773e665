"""`text_similarity` on a real local model, against people's scores in the STS benchmark."""

import json
import os

import pytest

from tests.support import local_models
from tests.support.api import steps_of, suite
from tests.support.data import public_data
from tests.support.deployments import Embedded
from tests.support.local_models import SMALL_MODEL


@pytest.mark.long
@pytest.mark.timeout(900)
def test_the_scores_rank_sentence_pairs_as_people_do(tmp_path, agent):
    """With RUNJURY_TEST_EMBEDDING_MODEL set, it also prints that model's figures for Dutch and French."""
    from scipy.stats import spearmanr

    rows = [json.loads(line) for line in public_data("stsb.jsonl").read_text().splitlines()]
    chosen = os.environ.get("RUNJURY_TEST_EMBEDDING_MODEL")
    agent.respond = lambda received: received.message
    correlations = {}
    settings = {"RUNJURY_EMBEDDING_MODEL": chosen or SMALL_MODEL, "PYTHONPATH": local_models.packages()}
    with Embedded(tmp_path, forked=False, **settings) as deployment:
        for language in ("en", "nl", "fr") if chosen else ("en",):
            cases = [{"question": row[language][0], "expected": row[language][1]} for row in rows]
            test_set = {"methods": [{"kind": "text_similarity"}], "cases": cases}
            deployment.api.apply(suite(language, agent.url, test_set=test_set))
            report = deployment.api.finished(deployment.api.start(language), within=170)
            outcomes = [played["outcomes"][0] for played in steps_of(report)]
            scores = [outcome["score"] for outcome in outcomes]
            assert [outcome["status"] for outcome in outcomes] == ["passed" if s >= 0.7 else "failed" for s in scores]
            assert {outcome["judge"]["name"] for outcome in outcomes} == {chosen or SMALL_MODEL}
            correlations[language] = round(float(spearmanr(scores, [row["score"] for row in rows]).statistic), 3)

    print(correlations)
    assert correlations["en"] >= 0.8
