"""Stock Chromium and Firefox, through Selenium. Each is skipped unless it and its driver are on PATH."""

import os
import shutil
from itertools import count

import pytest

_PROGRAMS = {
    "chromium": (("chromium", "chromium-browser", "google-chrome"), "chromedriver"),
    "firefox": (("firefox", "firefox-esr"), "geckodriver"),
}
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}
_CHROMIUM_FLAGS = [
    "--headless",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
    "--disable-dev-shm-usage",
]
_IN_VIEW = """
const box = arguments[0].getClientRects()[0];
const top = document.elementFromPoint(box.left + box.width / 2, box.top + Math.min(box.height / 2, 9));
return arguments[0].contains(top);
"""


def _start(name, downloads):
    programs, driver = _PROGRAMS[name]
    program = next(filter(None, map(shutil.which, programs)), None)
    if not (program and shutil.which(driver)):
        pytest.skip(f"{name} or {driver} is not on PATH, so the pages are not tested in {name}")
    from selenium import webdriver

    options = webdriver.FirefoxOptions() if name == "firefox" else webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = program, True
    if name == "firefox":
        options.add_argument("-headless")
        for key, value in (_FIREFOX_PREFERENCES | {"browser.download.dir": str(downloads)}).items():
            options.set_preference(key, value)
        return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which(driver)))
    for flag in _CHROMIUM_FLAGS + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    saving = {
        "download.default_directory": str(downloads),
        "profile.default_content_setting_values.automatic_downloads": 1,
    }
    options.add_experimental_option("prefs", saving)
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which(driver)))


class Browser:
    def __init__(self, name, folder):
        self.folder, self.downloads, self._numbers = folder, folder / "downloads", count()
        self.downloads.mkdir()
        self.driver, self.errors = _start(name, self.downloads), []
        self.driver.script.add_javascript_error_handler(lambda error: self.errors.append(error.text))

    def visit(self, address, width=1280, height=800):
        self.driver.switch_to.default_content()
        self._set_viewport(width, height)
        self.driver.get(address)
        # On a busy machine, a page may load before its new size arrives.
        self.resize(width, height)

    def show(self, content, width=1280, height=800, suffix=".html"):
        path = self.folder / f"page{next(self._numbers)}{suffix}"
        path.write_text(content, encoding="utf-8")
        self.visit(path.as_uri(), width, height)

    def resize(self, width, height=800):
        self._set_viewport(width, height)
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def _set_viewport(self, width, height):
        size = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=size)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def shown(self, selector, value="item.innerText"):
        """A JavaScript expression's value for each match that is displayed."""
        matches = "[...document.querySelectorAll(arguments[0])].filter((item) => item.checkVisibility())"
        return self.run(f"return {matches}.map((item) => {value})", selector)

    def text(self, selector):
        return " ".join(" ".join(self.shown(selector)).split())

    def click(self, selector):
        self.shown(selector, "item")[0].click()

    def press(self, name):
        self.driver.find_element(
            "xpath", f"//*[self::button or self::summary][starts-with(., '{name}')]"
        ).click()

    def type(self, *keys):
        from selenium.webdriver import ActionChains

        ActionChains(self.driver).send_keys(*keys).perform()

    def in_view(self, selector):
        """Whether the first match can be seen without scrolling."""
        return self.run(_IN_VIEW, self.shown(selector, "item")[0])

    def wait(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, 60, 0.05).until(lambda _: condition())

    def download(self, format):
        """The name and the bytes of the file that the viewer's menu saves."""
        self.press("Download")
        self.press(format)
        pattern = f"*.{format.lower()}"
        (path,) = self.wait(lambda: [file for file in self.downloads.glob(pattern) if file.stat().st_size])
        content = path.read_bytes()
        path.unlink()
        return path.name, content


@pytest.fixture(scope="session", params=list(_PROGRAMS))
def running_browser(request, tmp_path_factory):
    browser = Browser(request.param, tmp_path_factory.mktemp(request.param))
    yield browser
    browser.driver.quit()


@pytest.fixture
def page(running_browser):
    """The browser, for one test, which fails if a script does."""
    running_browser.errors.clear()
    yield running_browser
    assert not running_browser.errors
