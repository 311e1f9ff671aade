"""Dates, spans and lines of text as each language writes them."""

import pytest
from wcwidth import width

from pbem.languages.formats import Formats
from pbem.outbound.markup import WIDTH, as_text, blocks_of, quotation

MORNING = 1_800_000_000


@pytest.mark.parametrize(
    ("language", "moment", "span"),
    [
        ("en", "Fri, 15 Jan 2027, 09:00 CET", "3 days and 4 hours"),
        ("de", "Fr., 15. Jan. 2027, 09:00 CET", "3 Tage und 4 Stunden"),
        ("pl", "pt., 15 sty 2027, 09:00 CET", "3 dni i 4 godziny"),
        ("ja", "2027年1月15日(金) 9:00 CET", "3 日、4 時間"),
        ("zh-Hans", "2027年1月15日周五 09:00 CET", "3天和4小时"),
    ],
)
def test_dates_and_spans(language, moment, span):
    formats = Formats(language)
    assert formats.moment(MORNING, "Europe/Berlin") == moment
    assert formats.span(76 * 3600) == span


@pytest.mark.parametrize("indent", range(0, 36, 5))
def test_japanese_wraps_by_width_with_no_stray_spaces(indent):
    sentences = ["あ" * indent + "あなたの番です。", '盤を見るには"hex show 101"と書きます。'] * 4
    lines = as_text(blocks_of("\n".join(sentences))).splitlines()
    assert "".join(lines) == "".join(sentences)
    assert all(WIDTH - 20 < width(line) <= WIDTH for line in lines[:-1])
    assert not any(line[0] in '。"' or line.count('"') % 2 for line in lines)


def test_a_players_japanese_message_wraps_by_width():
    lines = as_text(blocks_of(quotation("よろしくお願いします。" * 9))).splitlines()
    assert len(lines) == 3 and max(map(width, lines)) <= WIDTH


def test_a_no_break_space_stays():
    assert as_text(blocks_of("À vous\u00a0:\njouez.")) == "À vous\u00a0: jouez.\n"
