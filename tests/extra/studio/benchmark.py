"""Times the studio's jobs in the page itself, from a click to its result on the screen.

usage: tests/extra/studio/run benchmark FILE...    (one map: a .pk3, or a script and its map)
"""

import statistics
import sys
import unittest
from pathlib import Path

from selenium.webdriver.common.keys import Keys
from studio_page import StudioPage

FILES = [Path(name).resolve() for name in sys.argv[1:]]
# The clock starts with the user's event, and stops at the first frame after `done` holds.
STOPWATCH = """
    const [kind, done] = arguments;
    window.took = null;
    addEventListener(kind, () => {
        const began = performance.now();
        const look = () => window.took = document.querySelector(done)
            ? performance.now() - began : void requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, { once: true, capture: true });"""


class Benchmark(StudioPage):
    def time(self, kind, done, action):
        self.browser.execute_script(STOPWATCH, kind, done)
        action()
        return self.until(lambda: self.browser.execute_script("return window.took"))

    def show(self, job, *times):
        print(f"{job:28}{statistics.median(times):8.0f} ms")

    def step(self, key):
        slider = self.find("input[type=range]")
        before = slider.get_attribute("aria-valuetext")
        moved = f'input[type=range]:not([aria-valuetext="{before}"])'
        return self.time("keydown", moved, lambda: slider.send_keys(key))

    def runTest(self):
        checked = ".problems:not(.stale) h2:not(:empty)"
        self.show("open, to its problems",
                  self.time("change", checked, lambda: self.choose("Open files…", *FILES)))
        self.type_at_start()
        self.show("a key, to its problems",
                  *(self.time("input", checked, lambda: self.keys(" ")) for _ in range(5)))
        self.show("first view of the map",
                  self.time("click", ".board .pin", lambda: self.tab("Play")))
        self.click(".markers .marker:has(.playable)")
        self.show("a play", self.time("click", ".tale .step", lambda: self.click(".chosen .play")))
        self.show("a step of the slider", *(self.step(Keys.PAGE_UP) for _ in range(5)))
        self.show("why", self.time("click", "dialog .causes li, dialog .headline:not(:empty)",
                                   lambda: self.click(".winner.chip")))
        self.keys(Keys.ESCAPE)
        for job, done in (("Verify", ".verdict"), ("Compare", ".verdict"), ("Simulate", ".report")):
            self.tab(job)
            self.show(job.lower(), self.time("click", done, lambda: self.start(job)))


if __name__ == "__main__":
    result = unittest.TextTestRunner(verbosity=0).run(unittest.TestSuite([Benchmark()]))
    sys.exit(not result.wasSuccessful())
