import os
import shutil

from selenium import webdriver

QUIET = (
    "disable-gpu",
    "disable-quic",
    "no-first-run",
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
)


def chromium_options():
    options = webdriver.ChromeOptions()
    for flag in ("headless", *QUIET, *["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return options


def set_screen(driver, width=1440, height=900):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def new_chromium():
    driver = webdriver.Chrome(chromium_options(), webdriver.ChromeService(shutil.which("chromedriver")))
    set_screen(driver)
    return driver
