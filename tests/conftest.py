import pytest

from tests.live import Sink


@pytest.fixture
def sink():
    with Sink() as sink:
        yield sink
