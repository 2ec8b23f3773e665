import os

import pytest

from deploy.local.language_model import MODELS, LanguageModel


@pytest.fixture(scope="session")
def model_name():
    return os.environ.get("RUNJURY_TEST_MODEL") or MODELS[0]


@pytest.fixture(scope="session")
def model_url(model_name):
    """The base URL of a real model. These tests run only on request, so a missing model is an error, not a skip."""
    if running := os.environ.get("RUNJURY_TEST_MODEL_URL"):
        yield running
    else:
        with LanguageModel(model_name) as model:
            yield model.base_url
