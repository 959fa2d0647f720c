"""A person at a browser."""

from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

FIGURES = ("shrinkage", "tau-posterior", "predictive")


class Visitor:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def until(self, condition, about=""):
        ignored = (NoSuchElementException, StaleElementReferenceException)
        return WebDriverWait(self.driver, 40, 0.05, ignored).until(lambda _: condition(), about)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.until(lambda: self.driver.find_element("css selector", selector), selector)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def sees(self, words, selector="#page"):
        self.until(lambda: words in self.text(selector), f"{words} in {selector}")

    def click(self, selector):
        def attempt():
            element = self.driver.find_element("css selector", selector)
            self.run("arguments[0].scrollIntoView({block: 'center'})", element)
            return element.is_displayed() and not element.click()

        self.until(attempt, selector)

    def type(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)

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

    def sign_in(self, password):
        self.type("[name=name]", "Test")
        self.type("[name=password]", password)

    def upload(self, path):
        self.find("#data-name strong")
        self.find("#upload input").send_keys(str(path))

    def slide(self, name, keys):
        self.find(f"#{name} [role=slider]").send_keys(keys)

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
        errors = [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]
        return errors + self.run(
            "return performance.getEntriesByType('resource').map(e => e.name).filter(n =>"
            " !n.startsWith(location.origin))"
        )
