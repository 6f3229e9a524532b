// The rule browser: its toolbar filters the grid, and its charts show the rules that the grid does.
(() => {
  const wired = new WeakSet();
  const drawn = new WeakMap();

  const gridOf = (browser) => {
    const id = browser.querySelector(".grid > [id]")?.id;
    return id && browser.querySelector(".ag-root") && window.dash_ag_grid?.getApi(id);
  };

  function filter(browser, grid) {
    const pressed = (name) => browser.querySelector(`[data-toggle=${name}]`)?.ariaPressed === "true";
    const words = browser.querySelector(".rule-search").value.toLowerCase().split(/\s+/).filter(Boolean);
    // A search looks inside the folds too, or it would miss rules that are there.
    const folding = Boolean(browser.querySelector("[data-toggle=unfold]")) && !pressed("unfold") && !words.length;
    const confirmedOnly = pressed("confirmed");
    grid.updateGridOptions({
      isExternalFilterPresent: () => folding || confirmedOnly || words.length > 0,
      doesExternalFilterPass({ data }) {
        const text = `${data.condition ?? ""} ${data.antecedent} ${data.consequent ?? ""}`.toLowerCase();
        const hidden = (folding && data.look.includes("folded")) || (confirmedOnly && data.evidence !== "confirmed");
        return !hidden && words.every((word) => text.includes(word));
      },
    });
    grid.onFilterChanged();
  }

  function hoverText(rule) {
    const percent = (share) => dashAgGridFunctions.formatCell(share, "percent", 0);
    const then = rule.consequent ? `, then ${rule.consequent}` : "";
    const sentence = `If ${rule.antecedent}${then}`.replace(/&/g, "&amp;").replace(/</g, "&lt;");
    const lines = sentence.replace(/(.{40,}?) /g, "$1<br>");
    return `${lines}<br>${percent(rule.risk)} against ${percent(rule.risk_without)}; ${rule.evidence}`;
  }

  // In the matrix several rules share a square, and only the last, which is the best, should answer the pointer.
  function shownPoints(trace, listed) {
    const rules = trace.meta.rows.map((row) => listed.get(row));
    if (!trace.meta.stacked) return rules;
    const square = (i) => `${trace.meta.x[i]} ${trace.y[i]}`;
    const best = new Map(rules.flatMap((rule, i) => (rule ? [[square(i), i]] : [])));
    return rules.map((rule, i) => (best.get(square(i)) === i ? rule : undefined));
  }

  function follow(browser, grid) {
    const listed = new Map();
    grid.forEachNodeAfterFilter(({ data }) => listed.set(data._row, data));
    const count = browser.querySelector(".rule-count");
    const total = grid.getGridOption("rowData").length;
    const text = `${listed.size.toLocaleString("en-GB")} of ${total.toLocaleString("en-GB")} shown`;
    if (count.textContent !== text) count.textContent = text;
    const state = [...listed.values()].map((rule) => rule._row + rule.go).join();
    for (const chart of browser.closest(".cards").querySelectorAll(".js-plotly-plot")) {
      const traces = chart.data ?? [];
      if (!traces[0]?.meta?.rows || drawn.get(traces[0]) === state) continue;
      drawn.set(traces[0], state);
      const points = traces.map((trace) => shownPoints(trace, listed));
      Plotly.restyle(chart, {
        x: points.map((rules, t) => rules.map((rule, i) => (rule ? traces[t].meta.x[i] : null))),
        hovertext: points.map((rules) => rules.map((rule) => (rule ? hoverText(rule) : ""))),
        customdata: points.map((rules) => rules.map((rule) => rule?.go ?? "")),
      });
    }
  }

  function refresh() {
    for (const browser of document.querySelectorAll(".rule-browser")) {
      const grid = gridOf(browser);
      if (!grid || grid.isDestroyed()) continue;
      if (!wired.has(grid)) {
        wired.add(grid);
        browser.querySelector(".rule-search").ariaLabel = "Find in the rules";
        grid.addEventListener("rowDataUpdated", () => filter(browser, grid));
        grid.addEventListener("modelUpdated", soon);
        filter(browser, grid);
      }
      follow(browser, grid);
    }
  }

  let waiting = false;
  function soon() {
    if (waiting) return;
    waiting = true;
    setTimeout(() => {
      waiting = false;
      refresh();
    }, 30);
  }

  // Dash draws grids and charts whenever their code has loaded, and has no event for it.
  new MutationObserver(soon).observe(document.documentElement, { childList: true, subtree: true });

  function changed(event) {
    const toggle = event.target.closest?.(".rule-toggle");
    const browser = event.target.closest?.(".rule-toolbar")?.parentElement;
    if (!browser || (event.type === "click" && !toggle)) return;
    if (toggle) toggle.ariaPressed = String(toggle.ariaPressed !== "true");
    const grid = gridOf(browser);
    if (grid) filter(browser, grid);
  }
  document.addEventListener("click", changed);
  document.addEventListener("input", changed);
})();
