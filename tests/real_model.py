"""A real, tiny chat model for tests. `.ci/with-model COMMAND` serves one while the command runs."""

import os

import pytest

REAL_MODEL = "smollm2"


@pytest.fixture(scope="session")
def real_model_url():
    """The address of an OpenAI-compatible server of SmolLM2-135M-Instruct."""
    if url := os.environ.get("TEST_MODEL_URL"):
        return url
    reason = "needs a real chat model at TEST_MODEL_URL: run the tests through .ci/with-model"
    return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
