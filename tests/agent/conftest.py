import pytest


@pytest.fixture
def chat(studio, model):
    studio.connect(model)
    return studio
