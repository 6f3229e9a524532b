"""Switching to a cached group, against a bare Dash app that sends the same ready figures.

Both run under gunicorn and are driven in one Chromium, on STULONG. The time runs from the click on a group until every
chart on the page has been redrawn, and is the median of twelve switches among NG, RG and PG. Our page also redraws
its subgroup bar, forms, sentences and tables; the bare app has none.
"""

import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dash import Dash, Input, Output, ctx, dcc, html
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import Result, real_data, show
from tests.browser.conftest import Dashboard, serving

GROUPS = ("NG", "RG", "PG")
PAGES = {
    "event curves": "/cohort?tab=events",
    "distributions": "/cohort?tab=distributions",
    "Trends": "/trends",
    "Models": "/models",
}
FIGURES = "[...document.querySelectorAll('.js-plotly-plot')].map(({data, layout}) => JSON.stringify({data, layout}))"
SWITCH = """async (button) => {
  const charts = () => [...document.querySelectorAll(".js-plotly-plot")];
  const before = charts().map((chart) => chart.data);
  const redrawn = () => charts().length && charts().every((chart) => chart._fullData && !before.includes(chart.data));
  const start = performance.now();
  button.click();
  do await new Promise(requestAnimationFrame); while (!redrawn());
  await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000;
}"""


def bare_app() -> Any:
    figures = json.loads(Path(os.environ["FIGURES"]).read_text())
    app = Dash(__name__)
    graphs = [dcc.Graph(f"graph-{i}", figure=figure) for i, figure in enumerate(figures["PG"])]
    app.layout = html.Div([*(html.Button(group, id=group) for group in GROUPS), *graphs])
    outputs = [Output(graph.id, "figure") for graph in graphs]
    inputs = [Input(group, "n_clicks") for group in GROUPS]
    app.callback(outputs, inputs, prevent_initial_call=True)(lambda *_: figures[ctx.triggered_id])
    return app.server


@contextmanager
def serving_bare(figures: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        bind = ["--no-control-socket", "--bind", f"fd://{listener.fileno()}"]
        command = [sys.executable, "-m", "gunicorn", *bind, "--threads", "4", "benchmarks.switching:bare_app()"]
        environment = {**os.environ, "FIGURES": str(figures)}
        server = subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()], stderr=subprocess.DEVNULL)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.terminate()
            server.wait()


def median_switch(page: Page, selector: str) -> float:
    times = []
    for group in GROUPS * 5:
        times.append(page.locator(selector.format(group)).evaluate(SWITCH))
        page.wait_for_timeout(400)
    return statistics.median(times[len(GROUPS) :])


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        home = Path(scratch)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with serving(real_data("stulong.db"), home) as address:
            dashboard, bare = Dashboard(browser.new_page(), address), browser.new_page()
            for name, path in PAGES.items():
                figures = {}
                for group in GROUPS:
                    page = dashboard.open(f"{path}{'&' if '?' in path else '?'}group={group}")
                    figures[group] = [json.loads(figure) for figure in page.evaluate(FIGURES)]
                ours = median_switch(page, "#groups .chip:has(.name:text-is('{}'))")
                (home / "figures.json").write_text(json.dumps(figures))
                with serving_bare(home / "figures.json") as bare_address:
                    bare.goto(bare_address)
                    bare.wait_for_selector(".main-svg")
                    theirs = median_switch(bare, "#{}")
                yield Result(f"Switch to a cached group: {name}", ours, "bare Dash", theirs, target=0.5)


if __name__ == "__main__":
    show(run())
