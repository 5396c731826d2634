"""The dashboard in a real Chromium, driven as a person would: by the words on the page."""

import re

from harness import wait_until
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select


def start_chromium(profile):
    options = webdriver.ChromeOptions()
    # The sandbox cannot start as root or in most containers, and only our own page is loaded.
    for flag in ("headless=new", "no-sandbox", "disable-gpu", "disable-dev-shm-usage"):
        options.add_argument(f"--{flag}")
    options.add_argument("--disable-background-networking")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.add_argument(f"--user-data-dir={profile}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)


def eventually(read):
    """The first true value that `read` gives; the page may redraw while it is being read."""
    found = []

    def attempt():
        try:
            found[:] = [read()]
        except StaleElementReferenceException:
            return False
        return found[0]

    wait_until(attempt)
    return found[0]


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.run = driver.execute_script

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, daemon, route=""):
        self.driver.get(f"{daemon.url}/#/{route}")

    def visible(self, how, what):
        return [node for node in self.driver.find_elements(how, what) if node.is_displayed()]

    def find(self, selector, index=0):
        return eventually(lambda: self.visible(By.CSS_SELECTOR, selector)[index:])[0]

    def by_path(self, path):
        return eventually(lambda: self.visible(By.XPATH, path))[-1]

    def click(self, words):
        path = f'//*[self::button or self::a or self::label][normalize-space()="{words}"]'
        eventually(lambda: self.by_path(path).click() or True)

    def control(self, label):
        """The last one with this label."""
        return self.by_path(f'//label[span[1]="{label}"]/*[2] | //input[@aria-label="{label}"]')

    def type(self, label, text):
        control = self.control(label)
        control.clear()
        control.send_keys(text)

    def choose(self, label, option):
        Select(self.control(label)).select_by_visible_text(option)

    def text(self):
        return self.run("return document.body.innerText")

    def shows(self, *texts):
        try:
            eventually(lambda: all(text in self.text() for text in texts))
        except AssertionError:
            raise AssertionError(f"{texts} are not all in:\n{self.text()}") from None

    def rows(self, table):
        return self.run(
            """return [...document.querySelectorAll(`[aria-label="${arguments[0]}"] tbody tr`)]
                   .map((row) => [...row.cells].map((cell) => cell.textContent))""",
            table,
        )

    def series(self, chart):
        """The [x, y] points that a chart draws, by the label of their series."""
        return self.run(
            """const canvas = [...document.querySelectorAll("canvas")]
                   .find(({ariaLabel}) => ariaLabel === arguments[0]);
               return Object.fromEntries((Chart.getChart(canvas)?.data.datasets ?? [])
                   .map(({label, data}) => [label, data.map(({x, y}) => [x, y])]))""",
            chart,
        )

    def requests(self):
        """The paths of the API calls that have ended since the page was loaded."""
        urls = self.run("return performance.getEntriesByType('resource').map(({name}) => name)")
        return [url.split("/v1/studies")[1] for url in urls if "/v1/studies" in url]

    def console(self):
        """The warnings and errors since the last call."""
        entries = self.driver.get_log("browser")
        return [entry["message"] for entry in entries if entry["level"] in ("WARNING", "SEVERE")]

    def expect_refusals(self, status):
        """Chromium logs every refused request. Checks that nothing else was logged."""
        messages = eventually(self.console)
        assert all(re.search(f"status of {status}", message) for message in messages), messages
