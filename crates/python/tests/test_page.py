"""The page of an explanation, clicked through in a browser."""

import shutil

import pytest
import sudex
from playwright.sync_api import sync_playwright

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not BROWSER, reason="needs Chromium or Chrome on the path")


@pytest.fixture
def show():
    """Opens an explanation's page. A script error on it fails the test."""
    errors = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page()
        page.on("pageerror", lambda error: errors.append(error))

        def show(explanation, path):
            path.write_text(explanation.to_html())
            page.goto(path.as_uri())
            return page

        yield show
    assert errors == []


def test_every_control_leads_to_its_step(show, tmp_path):
    [explanation] = sudex.explain(sudex.generate(1, seed=1, technique="multiple-chains"))
    steps = explanation.steps
    page = show(explanation, tmp_path / "steps.html")
    assert "the first step rates" in page.inner_text("#summary")
    assert page.is_hidden("#arrows")

    page.click("#next")
    assert page.inner_text("#sentence") == steps[1]["text"]
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#sentence") == steps[0]["text"]

    [[row, column, digit]] = steps[2]["placed"]
    page.click(f"#steps button:has-text('r{row}c{column}={digit}')")
    assert page.inner_text("#sentence") == steps[2]["text"]

    page.click("#hardest")
    hardest = max(steps, key=lambda step: step["rating"])
    assert page.is_visible("#arrows")
    for branch, chain in zip(
        page.locator("#branches button").all(), hardest["chains"], strict=True
    ):
        branch.click()
        assert page.locator(".link").count() == len(chain) - 1


def test_the_last_step_of_a_small_grid_fills_it(show, tmp_path):
    [explanation] = sudex.explain(["..31...44....2.."])
    page = show(explanation, tmp_path / "small.html")
    for _ in explanation.steps:
        page.click("#next")
    assert "".join(page.locator(".given, .solved").all_text_contents()) == "2431312443121243"
    assert page.is_disabled("#next")
