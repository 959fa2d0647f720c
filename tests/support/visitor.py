"""A person at a browser."""

from selenium.common.exceptions import (
    ElementClickInterceptedException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import chromium, firefox

FIGURES = ("shrinkage", "tau-posterior", "predictive")
KEYSTROKE_SECONDS = 0.09


class Visitor:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url
        self.browser = firefox if driver.name == "firefox" else chromium

    def until(self, condition, about=""):
        ignored = (ElementClickInterceptedException, NoSuchElementException, StaleElementReferenceException)
        return WebDriverWait(self.driver, 40, 0.05, ignored).until(lambda _: condition(), about)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.until(lambda: self.driver.find_element("css selector", selector), selector)

    def text(self, selector):
        """Firefox answers nothing while a page is being replaced."""
        return self.run("return document.querySelector(arguments[0])?.textContent", selector) or ""

    def sees(self, words, selector="#page"):
        self.until(lambda: words in self.text(selector), f"{words} in {selector}")

    def unfolded(self, selector):
        """The element, with any fold that hides it opened."""
        element = self.find(selector)
        self.run(
            "for (let part = arguments[0]; part; part = part.parentElement) if (!part.matches('summary')"
            " && part.parentElement?.matches('.fold:not([open])')) part.parentElement.firstChild.click()",
            element,
        )
        return element

    def click(self, selector):
        def attempt():
            element = self.unfolded(selector)
            self.run("arguments[0].scrollIntoView({block: 'center'})", element)
            return element.is_displayed() and not element.click()

        self.until(attempt, selector)

    def type(self, selector, text):
        field = self.unfolded(selector)
        field.send_keys(Keys.CONTROL, "a")
        field.send_keys(text, Keys.ENTER)

    def keys(self, *keys):
        """Into whatever has the focus, at a person's speed."""
        typing = ActionChains(self.driver)
        for key in "".join(keys):
            typing.send_keys(key).pause(KEYSTROKE_SECONDS)
        typing.perform()

    def write(self, selector, text):
        """Over what a field holds, without leaving it."""
        self.click(selector)
        self.run("document.activeElement.select()")
        self.keys(text)

    def tap(self, selector):
        """With a finger. As on an iPad, a link or a button leaves the focus where it was."""
        x, y = self.run(
            "const element = arguments[0]; element.scrollIntoView({block: 'center'});"
            " if (element.matches('a, button')) element.onmousedown = (event) => event.preventDefault();"
            " const box = element.getBoundingClientRect();"
            " return [box.x + box.width / 2, box.y + box.height / 2]",
            self.find(selector),
        )
        self.browser.touch(self.driver, x, y)

    def paste(self, text):
        """Through the browser's own clipboard."""
        self.browser.copy(self.driver, text)
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()

    def network(self, latency=0, offline=False):
        """`latency` is in milliseconds."""
        self.browser.set_network(self.driver, latency, offline)

    def screen(self, *size):
        self.browser.set_screen(self.driver, *size)

    def downloaded(self, folder, name):
        file = folder / f"shortlist-{name}"
        self.until(lambda: file.exists() and file.stat().st_size, name)
        content = file.read_bytes()
        file.unlink()
        return content.decode("utf-8-sig")

    def shows(self, selector):
        return self.run("return document.querySelector(arguments[0])?.checkVisibility() ?? false", selector)

    def at(self, words):
        self.until(lambda: words in self.driver.current_url, f"{words} in the address")

    def arrived(self):
        self.find("#page:not([inert]) > div")

    def switch_to(self, name):
        self.click("#switch summary")
        self.until(lambda: self.driver.find_element("partial link text", name), name).click()
        self.sees(name, "#data-name")
        self.arrived()

    def read(self, path):
        """Uploads a file that needs no answer."""
        self.upload(path)
        self.sees(path.name, "#data-name")
        self.arrived()

    def option(self, name):
        return f"""#page [id='{{"option":"{name}"}}']"""

    def tick(self, name):
        self.click(f"#records .ag-row[row-id='{name}'] .ag-checkbox-input-wrapper")

    def give_role(self, column, role):
        self.type("#columns-search", column)
        self.sees(column, self.cell("columns", 0, "name"))
        self.click(self.cell("columns", 0, "role"))
        self.click("#columns .ag-select")
        self.until(
            lambda: self.driver.find_element("xpath", f"//*[@role='option'][@title='{role}']"), role
        ).click()
        self.until(lambda: not self.shows("#columns .ag-select"))

    def redrawn_by(self, act):
        self.arrived()
        self.run("document.querySelector('#page > div').dataset.old = ''")
        act()
        self.find("#page:not([inert]) > div:not([data-old])")

    def apply(self):
        self.redrawn_by(lambda: self.click("#apply-options"))

    def save(self, name):
        self.redrawn_by(lambda: self.type("#review-name", name))

    def value(self, selector):
        return self.find(selector).get_attribute("value")

    def column(self, grid, column, rows):
        return [self.text(self.cell(grid, row, column)) for row in range(rows)]

    def choose(self, selector, label):
        self.click(selector)
        self.until(
            lambda: next(
                (
                    each
                    for each in self.driver.find_elements("css selector", "[role=option]")
                    if each.text == label
                ),
                None,
            )
        ).click()

    def open(self, path=""):
        self.driver.get(self.url + path)
        return self

    def go(self, page):
        self.click(f"nav a[href*='/{page}']" if page else "nav a")
        self.until(lambda: self.text("nav [aria-current=page]").lower() == (page or "review"))
        self.arrived()

    def sign_in(self, password):
        self.type("[name=name]", "Test")
        self.type("[name=password]", password)

    def upload(self, path):
        self.find("#data-name strong")
        self.find("#upload input").send_keys(str(path))

    def slide(self, name, keys):
        thumb = self.find(f"#{name} [role=slider]")
        for key in keys:  # Firefox's driver would press them all before the page can answer the first
            thumb.send_keys(key)

    def drawn(self, figure):
        """A figure's traces, once it has some."""
        script = (
            "const data = document.querySelector(`#${arguments[0]} .js-plotly-plot`)?.data; return"
            " data?.length && JSON.stringify(data)"
        )
        return self.until(lambda: self.run(script, figure), figure)

    def cell(self, grid, row, column):
        return f"#{grid} .ag-row[row-index='{row}'] [col-id='{column}']"

    def trouble(self):
        """Console errors, and requests to any other host."""
        return self.browser.errors(self.driver) + self.run(
            "return performance.getEntriesByType('resource').map(e => e.name).filter(n =>"
            " !n.startsWith(location.origin))"
        )
