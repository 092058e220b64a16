"""Times opening the Story page and switching its viewpoint, in Chromium.

    uv run python benchmarks/studio.py TEXT [--sizes 100 10000]

Times are medians in milliseconds, by the browser's clock, until the frame that shows the passages has been painted.
Opening starts from a blank tab. Each switch follows an edit, so no viewpoint is ready made. A cold opening is the first
after the server starts, which also reads the story from disk.
"""

import argparse
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from stories import CAST, VIEWER, Writer
from sync import serving

import storyken

PAINTED = """
window.painted = selector => new Promise(done => {
    const look = () => document.querySelector(selector) ? setTimeout(() => done(performance.now())) : later();
    const later = () => requestAnimationFrame(look);
    later();
});
window.opened = painted('.story-page .event');
"""
SWITCH = """async name => {
    const started = performance.now();
    document.querySelector(`[data-viewer="${name}"]`).click();
    return await painted('.event.missed') - started;
}"""


def measure(browser, folder, runs):
    """The cold opening, then the warm ones, then the switches."""
    with serving(folder) as (library, link), browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page, opens, switches = context.new_page(), [], []
        page.add_init_script(PAINTED)
        page.goto(link.geturl())
        page.wait_for_selector("main h1", state="attached")
        for run in range(runs + 1):
            page.goto("about:blank")
            page.goto(f"http://{link.netloc}/#/stories/story/story", wait_until="commit")
            opens.append(page.evaluate("opened"))
            library.story("story").revise("e0", f"It begins, for time number {run}.")
            switches.append(page.evaluate(SWITCH, VIEWER))
    return opens[0], opens[1:], switches


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000])
    parser.add_argument("--starts", type=int, default=3, help="how many times the server is started")
    parser.add_argument("--runs", type=int, default=5, help="how many openings follow the first, after each start")
    options = parser.parse_args()
    program = os.environ.get("TEST_CHROMIUM") or shutil.which("chromium")
    starts = {size: [] for size in options.sizes}
    with tempfile.TemporaryDirectory() as folder:
        for size in starts:
            with storyken.open(Path(folder, str(size))) as library:
                library.create_story(id="story", cast=CAST).add(Writer(options.text).events(size))
        with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
            # The sizes take turns, so that a busy spell on the machine falls on all of them.
            for size in options.sizes * options.starts:
                starts[size].append(measure(browser, Path(folder, str(size)), options.runs))
    print("| Events | Open, cold | Open | Switch viewpoint |\n|---|---|---|---|")
    for size, measured in starts.items():
        cold, opens, switches = zip(*measured, strict=True)
        times = cold, [ms for start in opens for ms in start], [ms for start in switches for ms in start]
        print(f"| {size:,} | {' | '.join(f'{statistics.median(each):.0f}' for each in times)} |")


if __name__ == "__main__":
    main()
