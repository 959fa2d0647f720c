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


def download_to(driver, folder):
    driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})


def set_network(driver, latency, offline):
    driver.set_network_conditions(latency=latency, offline=offline, throughput=-1)


def touch(driver, x, y):
    driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
        driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def copy(driver, text):
    driver.set_permissions("clipboard-write", "granted")
    driver.execute_script("return navigator.clipboard.writeText(arguments[0])", text)


def close_tab(driver, tab):
    driver.execute_cdp_cmd("Target.closeTarget", {"targetId": tab})


def errors(driver):
    """Those logged since it was last asked."""
    return [entry["message"] for entry in driver.get_log("browser") if entry["level"] == "SEVERE"]
