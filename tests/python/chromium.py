"""A real browser."""

import base64
import io
import shutil

import numpy as np
import PIL.Image
from processes import eventually
from selenium import webdriver
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

IS_INSTALLED = bool(shutil.which("chromium") and shutil.which("chromedriver"))


class Chromium(webdriver.Chrome):
    def __init__(self, downloads):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("headless=new", "no-sandbox", "disable-dev-shm-usage", "no-proxy-server", "window-size=1400,1000"):
            options.add_argument(f"--{flag}")
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        super().__init__(options, webdriver.ChromeService(shutil.which("chromedriver")))
        self.downloads = downloads

    def set_screen(self, width, height, ratio=1):
        metrics = {"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def canvases(self):
        return [Canvas(self, element) for element in self.find_elements("css selector", "canvas[data-exact]")]

    def open(self, url):
        self.get(url)
        return eventually(self.canvases)[0]


class Canvas:
    """One viewer on a page. Positions are in CSS pixels from its top left corner."""

    def __init__(self, browser, element):
        self.browser = browser
        self.element = element

    def pixels(self):
        address = self.browser.execute_script("return arguments[0].toDataURL()", self.element)
        return np.asarray(PIL.Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))))[..., :3]

    def is_exact(self):
        return self.element.get_attribute("data-exact") == "true"

    def shows(self, colour):
        """True if the colour fills much of it."""
        return (self.pixels() == colour).all(axis=-1).mean() > 0.1

    def at(self, x, y):
        size = self.element.size
        actions = webdriver.ActionChains(self.browser, duration=0)
        return actions.move_to_element_with_offset(self.element, x - size["width"] // 2, y - size["height"] // 2)

    def drag(self, x, y, across, down):
        self.at(x, y).click_and_hold().move_by_offset(across, down).release().perform()

    def scroll(self, x, y, pixels):
        size = self.element.size
        origin = ScrollOrigin(self.element, x - size["width"] // 2, y - size["height"] // 2)
        self.at(x, y).scroll_from_origin(origin, 0, pixels).perform()

    def press(self, *keys):
        self.element.send_keys(*keys)
