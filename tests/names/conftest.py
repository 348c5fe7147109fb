import pytest

from tests.names.examples import BOX, DOG, TEA, model, type_in, update


@pytest.fixture
def sheet(tmp_path):
    """Three topics, named Tea, Dogs and Boxes."""
    path = tmp_path / "run-topics.csv"
    update(path, model(TEA, DOG, BOX))
    for row, name in enumerate(["Tea", "Dogs", "Boxes"], 1):
        type_in(path, row, name=name)
    return path
