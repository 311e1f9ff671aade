"""Using a page in the browser as a person does."""

from playwright.sync_api import expect

from tests.live import PATIENCE

PHONE = {"viewport": {"width": 375, "height": 600}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
expect.set_options(timeout=PATIENCE * 1000)


def tap(page, name, aside=0):
    """With a finger, wherever the page shows this cell or link."""
    page.wait_for_timeout(400 * page.locator(".zoomed").count())  # or it is half a double tap
    target = page.locator(f'[data-move="{name}"], [data-link="{name}"]')
    target.evaluate("shape => shape.scrollIntoView({block: 'nearest', inline: 'nearest'})")
    box = target.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2 + aside, box["y"] + box["height"] / 2)
