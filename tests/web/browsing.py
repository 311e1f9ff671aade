"""Using a page in the browser as a person does."""

from playwright.sync_api import expect

from tests.live import PATIENCE, wait_for
from tests.messages import Words

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
_BOX = """([selector, scrolls]) => {
    const shape = document.querySelector(selector);
    if (scrolls) shape?.scrollIntoView({block: "nearest", inline: "nearest"});
    const box = shape?.getBoundingClientRect();
    return box?.width + box?.height > 0 && box.toJSON();
}"""
expect.set_options(timeout=PATIENCE * 1000)


def box_of(page, selector, scrolls=False):
    """Playwright's `bounding_box` takes two steps, between which the page may be drawn anew."""
    return page.wait_for_function(_BOX, arg=[selector, scrolls]).json_value()


def tap(page, name, aside=0):
    """With a finger, wherever the page shows this cell or link."""
    box = box_of(page, f'#picture :is([data-move="{name}"], [data-link="{name}"])', scrolls=True)
    page.touchscreen.tap(box["x"] + box["width"] / 2 + aside, box["y"] + box["height"] / 2)


def move(page, cell):
    expect(page.locator("#your-move")).to_be_visible()
    page.wait_for_load_state()  # A tap counts once the script has come.
    page.locator(f'[data-move="{cell}"]').click()
    page.get_by_role("button", name=f"Play {cell}").click()


def expect_said(locator, message):
    """Wait until the element has a message of mail_templates."""
    expect(locator.first).to_be_attached()  # This outlasts a page that is still loading.
    wait_for(lambda: message in Words(" ".join(locator.all_inner_texts())), repr(message))


def stop_clock(page):
    """No timer of the page fires any more, unless the test moves the clock."""
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)


def tap_again(page, box):
    """The second half of a double tap, on whatever is now where that box was."""
    page.touchscreen.tap(box["x"] + box["width"] * 0.7, box["y"] + box["height"] / 2)
