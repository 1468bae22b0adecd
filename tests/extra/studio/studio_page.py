"""Uses the studio by what it shows: labels, buttons and keys."""

import time

from browser import BrowserTest
from harness import ROOT, SECONDS_BEFORE_A_HANG
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

PAGE = ROOT / "build" / "studio.html"


class StudioPage(BrowserTest):
    def setUp(self):
        super().setUp()
        self.browser.get("about:blank")
        # The last test's page rightly objects if it is left in the middle of saving.
        self.browser.get_log("browser")
        self.browser.execute_cdp_cmd("Storage.clearDataForOrigin",
                                     {"origin": "file://", "storageTypes": "all"})
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {
            "behavior": "allow", "downloadPath": str(self.folder / "downloads")})
        self.emulate(1440, "light")
        self.browser.get(PAGE.as_uri())
        self.see(".choice", "Escort")

    def until(self, attempt):
        """Tries until it gives something, as the page answers in its own time."""
        deadline = time.monotonic() + SECONDS_BEFORE_A_HANG / 3
        while True:
            try:
                if result := attempt():
                    return result
                fault = "nothing"
            except WebDriverException as error:
                fault = error.msg
            if time.monotonic() > deadline:
                self.fail(f"waited, and got {fault}; the page has:\n{self.find('body').text}")
            time.sleep(0.02)

    def see(self, selector, *words):
        """The first text there that has all the words."""
        return self.until(lambda: next((text or " " for text in self.texts(selector)
                                        if all(str(word) in text for word in words)), None))

    def click(self, selector):
        self.until(lambda: self.find(selector).click() or True)

    def press(self, label, within=""):
        path = f'{within}//button[starts-with(., "{label}")]'
        self.until(lambda: self.browser.find_element(By.XPATH, path).click() or True)

    def tab(self, label):
        self.press(label, '//*[@role="tablist"]')

    def start(self, label):
        self.press(label, "//main")

    def keys(self, *keys, holding=None):
        chain = ActionChains(self.browser)
        chain = chain.key_down(holding) if holding else chain
        chain = chain.send_keys(*keys)
        (chain.key_up(holding) if holding else chain).perform()

    def field(self, label, number=1):
        path = f'(//label[span="{label}"])[{number}]/*[2]'
        return self.until(lambda: self.browser.find_element(By.XPATH, path))

    def fill(self, label, text, number=1):
        self.field(label, number).send_keys(Keys.CONTROL, "a", Keys.NULL, text)

    def choose(self, label, *paths):
        """Answers the dialog that a button opens."""
        self.until(lambda: self.find(f'input[aria-label="{label}"]')).send_keys(
            "\n".join(str(self.folder / path) for path in paths))

    def open(self, *paths):
        self.choose("Open files…", *paths)
        self.wait_for_check()

    def drop(self, *paths):
        data = {"items": [], "files": [str(self.folder / path) for path in paths],
                "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.browser.execute_cdp_cmd("Input.dispatchDragEvent",
                                         {"type": kind, "x": 300, "y": 300, "data": data})

    def wait_for_check(self):
        self.see(".cm-content")
        return self.see(".problems:not(.stale) h2")

    def type_at_start(self, *keys):
        self.click(".cm-content")
        self.keys(Keys.HOME, holding=Keys.CONTROL)
        self.keys(*keys)

    def downloaded(self, name):
        path = self.folder / "downloads" / name
        self.until(lambda: path.exists() and not list(path.parent.glob("*.crdownload")))
        return path

    def play(self, title, offer):
        if title not in "".join(self.texts(".chosen b")):
            self.click(f'.board .pin[aria-label^="{title}"]')
        before = self.texts(".clock")
        self.press(offer, '//*[@class="chosen"]')
        self.until(lambda: self.texts(".clock") != before)
