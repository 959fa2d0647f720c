"""Firefox, with the same functions as chromium.py."""

import shutil

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

PREFERENCES = {
    "network.dns.disabled": True,  # so that it calls no other host
    "dom.events.testing.asyncClipboard": True,
    "browser.download.alwaysOpenPanel": False,  # which would take the focus
}
# Firefox cannot be told to slow its network.
DELAY = """
window.promptFetch ??= fetch;
window.fetch = (...request) =>
    new Promise((go) => setTimeout(go, arguments[0])).then(() => promptFetch(...request));
"""


def new_firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.enable_bidi, options.unhandled_prompt_behavior = True, "ignore"
    options.preferences.update(PREFERENCES)
    driver = webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))
    driver.logged = []
    driver.script.add_console_message_handler(driver.logged.append)
    driver.script.add_javascript_error_handler(driver.logged.append)
    set_screen(driver)
    return driver


def set_screen(driver, width=1440, height=900):
    driver.browsing_context.set_viewport(driver.current_window_handle, {"width": width, "height": height})


def download_to(driver, folder):
    driver.browser.set_download_behavior(True, folder)


def set_network(driver, latency, offline):
    driver.emulation.set_network_conditions(offline=offline, contexts=[driver.current_window_handle])
    if latency:
        driver.execute_script(DELAY, latency)


def touch(driver, x, y):
    actions = ActionBuilder(driver, mouse=PointerInput("touch", "finger"))
    actions.pointer_action.move_to_location(x, y).pointer_down().pointer_up()
    actions.perform()


def copy(driver, text):
    driver.execute_script("return navigator.clipboard.writeText(arguments[0])", text)


def close_tab(driver, tab):
    driver.browsing_context.close(tab)


def errors(driver):
    """Less scripts that were still loading when their page was left, which Firefox alone reports."""
    found = [
        each.text for each in driver.logged if each.level == "error" and "Loading chunk" not in each.text
    ]
    driver.logged.clear()
    return found
