import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def _folder_from(variable, what):
    folder = os.environ.get(variable)
    if not folder or not Path(folder).is_dir():
        pytest.skip(f"{variable} does not name a folder with {what}")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def real_data():
    return _folder_from("REVIEW_TOPICS_TEST_DATA", "real reviews")


@pytest.fixture(scope="session")
def spacy_model():
    return _folder_from("REVIEW_TOPICS_SPACY_MODEL", "en_core_web_sm")
