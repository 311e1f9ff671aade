from tests.simulations import faults, kills


def test_killed_under_load_it_loses_and_doubles_nothing(tmp_path):
    figures = kills.run(tmp_path, [faults.kill] * 3, tables=4)  # raises at any lost or surplus mail
    assert figures.mails == 2 * figures.moves + 5 * figures.games


def test_nor_does_any_other_fault(tmp_path):
    figures = kills.run(tmp_path, faults.FAULTS[1:], tables=2)
    assert figures.games >= 2
