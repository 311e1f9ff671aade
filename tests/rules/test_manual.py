import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["games.md", "records.md"])
def test_the_examples_in_the_manual_run(page):
    manual = Path(__file__).parents[2] / "docs" / page
    failed, attempted = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert attempted and not failed
