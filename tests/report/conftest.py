import os
import shutil

import pytest

from support import cli


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    """Headless Chromium, which records its console and its requests."""
    chromium, driver = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in [*flags.split(), "disable-sync", "disable-dev-shm-usage", "window-size=1400,1000"]:
        options.add_argument(f"--{flag}")
    options.add_argument(f"--user-data-dir={tmp_path_factory.mktemp('chromium')}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        chrome.get("about:blank")
        yield chrome


@pytest.fixture(scope="session")
def example_report(examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    done = cli("report", "--warehouse", examples.folder, cwd=folder)
    assert done.stdout == "Wrote the report to report.html\n"
    return folder / "report.html"
