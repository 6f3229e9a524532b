// Keeps the address and the app in step. components/address.py reads what this writes.
(() => {
  const dash = (window.dash_clientside ??= {});
  const SCOPE = ["study", "group", "where"];
  const HEAD_START_MS = 60;
  const leftBehind = new Map();
  let root = "/";
  // Addresses end up in logs and histories, so the settings of a "private-" panel live here instead.
  let unlisted = [];

  const isPrivate = (key) => key.startsWith("private-");
  const only = (query, keep) => new URLSearchParams([...new URLSearchParams(query)].filter(([key]) => keep(key)));
  const current = () => ({
    page: location.pathname.slice(root.length).replace(/\/$/, ""),
    query: `?${new URLSearchParams([...only(location.search, (key) => !isPrivate(key)), ...unlisted])}`,
  });
  const publish = () => dash.set_props("address", { data: current() });

  function encoded(value) {
    if (typeof value !== "string") return JSON.stringify(value);
    try {
      JSON.parse(value);
      return JSON.stringify(value);
    } catch {
      return value;
    }
  }

  // Each page gets its own settings back when the user returns to it.
  function queryOnArrival(move, from) {
    if ("study" in move) {
      leftBehind.clear();
      return new URLSearchParams(move.study ? { study: move.study } : {});
    }
    if ((move.page ?? from.page) === from.page) return new URLSearchParams(from.query);
    leftBehind.set(from.page, only(from.query, (key) => !SCOPE.includes(key)));
    return new URLSearchParams([...only(from.query, (key) => SCOPE.includes(key)), ...(leftBehind.get(move.page) ?? [])]);
  }

  function go(text) {
    const move = typeof text === "string" ? JSON.parse(text) : text;
    const from = current();
    const query = queryOnArrival(move, from);
    for (const key of ["group", "tab"]) if (key in move) query.set(key, move[key]);
    if (move.group === "All") query.delete("group");
    if ("without" in move) query.delete("where", move.without);
    if (move.where && !query.has("where", move.where)) query.append("where", move.where);
    for (const [key, value] of Object.entries(move.settings ?? {})) {
      if (value !== null) query.set(key, encoded(value));
      else for (const [each] of only(query, (name) => name === key || name.startsWith(`${key}.`))) query.delete(each);
    }
    const page = move.page ?? from.page;
    const listed = only(query, (key) => !isPrivate(key));
    unlisted = only(query, isPrivate);
    const target = root + page + (listed.size ? `?${listed}` : "");
    if (target !== location.pathname + location.search) history.pushState(null, "", target);
    document.querySelectorAll("details.menu[open]").forEach((menu) => (menu.open = false));
    // Panels that stay on the page ask first. A cached answer is then being drawn before the rest of the app wakes.
    const staying = page === from.page && !("tab" in move || "study" in move);
    if (staying && dash.panels.hurry()) setTimeout(publish, HEAD_START_MS);
    else publish();
    if (page !== from.page) scrollTo(0, 0);
    if (move.reveal) document.getElementById(`panel-${move.reveal}`)?.scrollIntoView({ behavior: "instant" });
  }

  dash.address = {
    start(prefix) {
      root = prefix;
      return current();
    },
    go(move) {
      if (!move) return;
      go(move);
      dash.set_props("move", { data: null });
    },
    // The page and the subgroup bar each redraw only when their own part of the address changes.
    split(address, lastRoute, lastScope) {
      const route = { page: address.page, query: `${only(address.query, (key) => key === "study" || key === "tab")}` };
      const scope = `?${only(address.query, (key) => SCOPE.includes(key))}`;
      return [
        JSON.stringify(route) === JSON.stringify(lastRoute) ? dash.no_update : route,
        scope === lastScope ? dash.no_update : scope,
      ];
    },
    ofPanel: (panel) => `${only(current().query, (key) => SCOPE.includes(key) || key.startsWith(`${panel}.`))}`,
  };

  addEventListener("popstate", () => {
    unlisted = [];
    publish();
  });

  document.addEventListener("click", (event) => {
    const source = event.target.closest("[data-go]");
    if (!source || (source.href && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    go(source.dataset.go);
  });

  const moveOf = (point) => [point?.customdata].flat().find((each) => `${each}`.startsWith('{"go"'));

  // Plotly has its own events, so each chart is wired when the pointer reaches it.
  document.addEventListener("pointerover", (event) => {
    const chart = event.target.closest?.(".js-plotly-plot");
    if (!chart?.on || chart.closest(".slide") || chart._ev.listeners("plotly_click").includes(followPoint)) return;
    chart.on("plotly_click", followPoint);
    chart.on("plotly_hover", ({ points }) => chart.classList.toggle("leads-on", Boolean(moveOf(points[0]))));
    chart.on("plotly_unhover", () => chart.classList.remove("leads-on"));
  });

  function followPoint({ points }) {
    const move = moveOf(points[0]);
    if (move) go(move);
  }
})();
