"""Using a page in the browser as a person does."""

from playwright.sync_api import expect

from tests.live import PATIENCE, wait_for
from tests.messages import Words

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# In one step, as the page may draw the picture anew at any moment.
_BOX_IN_VIEW = """(selector) => {
    const shape = document.querySelector(selector);
    shape.scrollIntoView({block: "nearest", inline: "nearest"});
    return shape.getBoundingClientRect().toJSON();
}"""
expect.set_options(timeout=PATIENCE * 1000)


def tap(page, name, aside=0):
    """With a finger, wherever the page shows this cell or link."""
    target = f'#picture :is([data-move="{name}"], [data-link="{name}"])'
    page.wait_for_selector(target, state="attached")
    box = page.evaluate(_BOX_IN_VIEW, target)
    page.touchscreen.tap(box["x"] + box["width"] / 2 + aside, box["y"] + box["height"] / 2)


def move(page, cell):
    expect(page.locator("#your-move")).to_be_visible()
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
