"""The main job of each part, in Firefox. It needs `selenium`, and `geckodriver` on the path.

python -m tests.web.in_firefox [FOLDER_FOR_SCREENSHOTS]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.benchmarks.classroom import served
from tests.support import DATA


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def __call__(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def until(self, condition, what):
        WebDriverWait(self.driver, 30).until(lambda _: condition(), what)

    def shows(self, selector, text):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map(x => x.textContent).join()"
        )
        self.until(lambda: text in self.driver.execute_script(script, selector), text)

    def press(self, name):
        self.driver.find_element(By.XPATH, f"//section[not(@hidden)]//button[.='{name}']").click()

    def saves(self, name, pattern):
        self.press(name)
        self.until(lambda: any(x.stat().st_size for x in self.downloads.glob(pattern)), pattern)


def steps(page):
    page("#problem").send_keys("integral(x cos(x), x, 0, pi)", Keys.ENTER)
    page.shows("#steps .outcome", "by parts")
    page.saves("PDF", "integral-x-cos-*.pdf")


def working(page):
    page("#lines").send_keys("2x + 3 = 7\n2x = 10")
    page.shows("#working .mistake", "wrong")


def puzzles(page):
    page.shows("#puzzles .outcome", "0.284842")
    page.press("Simulate")
    page.shows("#played figcaption", "After 1,")


def notes(page):
    page("#pasted").send_keys("So $6/36 = 1/5$.")
    page.press("Check")
    page.shows("#notes .mistake", "1/6")


def sets(page):
    page.shows("#preview", "By parts")
    page("#set-file").send_keys(str(DATA / "stored" / "set-1.md"))
    page.shows("#preview", "An integral")
    page("#papers").clear()
    page("#papers").send_keys("2")
    page.saves("Papers", "*-papers.pdf")
    keys = webdriver.ActionChains(page.driver).click(page("#editor"))
    keys.key_down(Keys.CONTROL).send_keys(Keys.HOME).key_up(Keys.CONTROL)
    keys.send_keys("## Slip", Keys.ENTER, "`fnid 1`", Keys.ENTER, Keys.ENTER).perform()
    page.shows("#set .slip", "fnid")
    page("#answers").send_keys(str(DATA / "stored" / "answers.csv"))
    page.shows("#sets .outcome", "as downloaded")
    page.shows(".marks", "Zoë1231?6")


if __name__ == "__main__":
    with served() as server, tempfile.TemporaryDirectory() as folder:
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", folder)
        options.set_preference("pdfjs.disabled", True)
        service = webdriver.FirefoxService(shutil.which("geckodriver") or "geckodriver")
        with webdriver.Firefox(options, service) as driver:
            for part in (steps, working, puzzles, notes, sets):
                driver.get(f"http://{server.host}:{server.port}/#{part.__name__}")
                part(Page(driver, Path(folder)))
                print(part.__name__, "works")
                for pictures in sys.argv[1:]:
                    driver.save_full_page_screenshot(f"{pictures}/{part.__name__}.png")
