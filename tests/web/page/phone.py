"""A browser window on the page, which notes every error and every request that leaves the box."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.device.store.made import stack

AUDIT = (Path(__file__).parent / "audit.js").read_text()
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


class Phone:
    def __init__(self, browser, url, **options):
        self.url, self.errors, self.foreign = url, [], []
        self.context = browser.new_context(**(options or PHONE))
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.context.on("request", lambda request: self._note(request.url))

    def _note(self, url):
        if not url.removeprefix("blob:").startswith((f"{self.url}/", "data:")):
            self.foreign.append(url)

    def open(self, path="/"):
        self.page.goto(self.url + path)

    def open_tally(self, tally):
        self.open(f"/#/tally/{tally.id}")
        self.sees_count(tally.result.count)

    @property
    def front(self):
        """The topmost sheet, or else the page."""
        return self.page.locator("body, dialog[open]").last

    def control(self, name):
        pattern = re.compile(rf"^{re.escape(name)}(\b|$)") if len(name) > 8 else re.compile(rf"^{re.escape(name)}$")
        return self.front.get_by_role("button", name=pattern).or_(self.front.get_by_role("link", name=pattern)).first

    def press(self, *names):
        for name in names:
            self.control(name).click()

    def tool(self, name):
        self.page.locator(".tools").get_by_role("button", name=name).click()

    def enter(self, submit=None, **values):
        expect(sheet := self.page.locator("dialog[open]").last).to_be_visible()
        for name, value in values.items():
            field = sheet.locator(f"[name={name}]")
            field.select_option(value) if field.evaluate("e => e.tagName") == "SELECT" else field.fill(value)
        if submit:
            self.press(submit)
            expect(self.page.locator("dialog[open]")).to_have_count(0)

    def choose_files(self, name, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.press(name)
        chooser.value.set_files(paths)

    def download(self, name):
        with self.page.expect_download() as started:
            self.press(name)
        return started.value.suggested_filename, Path(started.value.path()).read_bytes()

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def sees_count(self, count):
        expect(self.page.locator(".figure b").first).to_have_text(str(count))

    def at(self, point):
        """Where a point of the photo is on the screen, while all of the photo is in sight."""
        size = stack().finding.photo.width, stack().finding.photo.height
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        box = self.page.locator(".stage canvas").bounding_box()
        zoom = min(box["width"] / size[0], box["height"] / size[1])
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return [float(middle[axis] + (point[axis] - size[axis] / 2) * zoom) for axis in (0, 1)]

    def tap(self, point):
        self.page.mouse.click(*self.at(point))

    def drag(self, *points):
        self.drag_on_screen(*map(self.at, points))

    def drag_on_screen(self, *points):
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point, steps=2)
        self.page.mouse.up()

    def expect_failed_requests(self, reason):
        """The browser logs each request that the test has made fail. Nothing else may be in its log."""
        assert self.errors
        self.errors[:] = [error for error in self.errors if reason not in error]

    def faults(self):
        """Of the screen as it stands, in light and in dark."""
        found = []
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme)
            found += self.page.evaluate(AUDIT)
        return found
