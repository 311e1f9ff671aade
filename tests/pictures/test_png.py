from io import BytesIO
from random import Random

import png
import pytest
from PIL import Image, ImageColor

from pbem.pictures.png import render_png
from pbem.pictures.shades import SHADES
from pbem.rules import new_game
from pbem.rules.catalog import all_games, game_named
from pbem.rules.scene import Colour, Figure, Polygon, Scene, box

NAMES = [game.name for game in all_games()]


def played(name, moves, **options):
    position = new_game(name, **options)
    for move in moves.split():
        position = position.play(move)
    return position


def picture(position):
    return Image.open(BytesIO(render_png(position.scene()))).convert("RGB")


def area_of(colour, position, move):
    """How many pixels of this colour lie in the middle of a move's tap target."""
    outline = next(target.outline for target in position.scene().targets() if target[0] == move)
    xs, ys = zip(*outline, strict=True)
    trim = (max(ys) - min(ys)) / 4
    middle = picture(position).crop((min(xs) + 3, min(ys) + trim, max(xs) - 3, max(ys) - trim))
    counts = {shade: count for count, shade in middle.getcolors()}
    return counts.get(ImageColor.getrgb(SHADES[colour]), 0)


@pytest.mark.parametrize("name", NAMES)
def test_a_piece_has_its_sides_colour_where_its_move_is_tapped(name):
    position = new_game(name)
    for side in game_named(name).sides:
        move, colour = position.example_move(), Colour(side.lower())
        before = area_of(colour, position, move)
        position = position.play(move)
        assert area_of(colour, position, move) > before + 30


@pytest.mark.parametrize("name", NAMES)
def test_only_the_last_move_is_marked(name):
    start = new_game(name)
    first = start.example_move()
    opened = start.play(first)
    second = opened.legal_moves()[-3]
    assert area_of(Colour.ACCENT, opened, first)
    assert area_of(Colour.ACCENT, opened.play(second), second)
    assert not area_of(Colour.ACCENT, opened.play(second), first)


@pytest.mark.parametrize(
    ("name", "moves", "inside", "outside"),
    [
        ("hex", "a1 e1 a2 e2 c3 e3 a3 e4 a4 d5 a5", "a1", "c3"),
        ("twixt", "b1 e2 d4 e4 c3 e3 b5", "b1", "d4"),
    ],
)
def test_the_winning_chain_is_marked(name, moves, inside, outside):
    position = played(name, moves, size=5)
    assert position.outcome.winner == 0
    assert area_of(Colour.ACCENT, position, inside)
    assert not area_of(Colour.ACCENT, position, outside)


@pytest.mark.parametrize("name", NAMES)
def test_a_well_filled_board_leaves_room_in_a_mail(name):
    position, rng = new_game(name), Random(1)
    while position.placed < 200 and not position.outcome:
        position = position.play(rng.choice(position.legal_moves()))
    assert len(render_png(position.scene())) <= 36_000


@pytest.mark.parametrize(
    ("name", "size"), [("twixt", 48), ("hex", 26), ("hex", "26x2"), ("hex", 2)]
)
def test_a_picture_has_its_scenes_size_and_a_clear_margin(name, size):
    position = new_game(name, size=size)
    image, scene = picture(position), position.scene()
    assert image.size == (scene.width, scene.height)
    right, bottom = scene.width - 1, scene.height - 1
    rim = [(x, y) for x in range(right) for y in (0, bottom)]
    rim += [(x, y) for y in range(bottom) for x in (0, right)]
    assert set(map(image.getpixel, rim)) == {ImageColor.getrgb(SHADES[Colour.PAPER])}


def test_a_link_that_only_touches_the_winning_chain_is_not_marked():
    position = played("twixt", "b1 a2 d2 a3 c3 a4 b5", size=5)
    assert ("b1", "d2") in position.links
    assert position.outcome.winner == 0
    assert not area_of(Colour.ACCENT, position, "d2")


def test_one_picture_leaves_no_trace_in_the_next():
    empty = picture(new_game("twixt"))
    assert picture(played("twixt", "l12 m13")) != empty
    assert picture(new_game("twixt")) == empty


@pytest.mark.parametrize("width", [1, 2, 7, 8])
def test_a_strict_reader_gets_every_pixel_at_any_width(width):
    ground = Figure((Polygon(box(0, 1, width, 3), Colour.BLUE),))
    file = render_png(Scene(width, 3, ground, [], list))
    rows = [bytes(row) for row in png.Reader(bytes=file).asRGB8()[2]]
    paper, blue = (bytes(ImageColor.getrgb(SHADES[each])) for each in (Colour.PAPER, Colour.BLUE))
    assert rows == [paper * width, blue * width, blue * width]
