// The browser's side of a panel: when to ask again, a job's progress, and a card's buttons.
(() => {
  const dash = (window.dash_clientside ??= {});
  const POLL_MS = 400;
  const panels = new Map();
  let serial = 0;

  const element = (name) => document.getElementById(`panel-${name}`);

  function resend(name, extra) {
    const panel = panels.get(name);
    clearTimeout(panel.timer);
    if (!element(name)) return;
    dash.set_props({ type: "request", panel: name }, { data: { ...panel.request, ...extra, at: Date.now() } });
  }

  function showStatus(status) {
    const panel = panels.get(status?.panel);
    const section = panel && element(status.panel);
    if (!section || status.serial !== panel.request.serial || status.at === panel.status?.at) return;
    panel.status = status;
    panel.form = structuredClone(status.form) ?? panel.form;
    section.dataset.state = status.state;
    section.dataset.cached = Boolean(status.cached);
    if (status.state !== "working") return;
    const bar = section.querySelector("progress");
    if (status.share) bar.value = status.share;
    else bar.removeAttribute("value");
    section.querySelector(".doing").textContent = status.doing || "Working…";
    const { job, share } = status;
    panel.timer = setTimeout(() => resend(status.panel, { job, share }), POLL_MS);
  }

  const withoutSubgroup = (query) => query.replace(/(^|&)(group|where)=[^&]*/g, "").replace(/^&/, "");

  function ask(spec) {
    const query = dash.address.ofPanel(spec.panel);
    const known = panels.get(spec.panel);
    // A panel that was laid out again has a new spec, and has lost its form and its answer.
    const last = known?.spec === spec ? known : undefined;
    if (last?.request.query === query) return null;
    clearTimeout(known?.timer);
    // A form is slow to redraw. It doesn't depend on the subgroup, and otherwise the server says whether it changed.
    const form = last?.status && structuredClone(last.form);
    const hasForm = Boolean(form) && withoutSubgroup(last.request.query) === withoutSubgroup(query);
    const request = { ...spec, query, hasForm, form, serial: ++serial };
    panels.set(spec.panel, { spec, request, form, section: element(spec.panel) });
    // The old answer fades at once, so that it never stands under the new settings.
    element(spec.panel)?.setAttribute("data-state", "asking");
    return () => element(spec.panel) && dash.set_props({ type: "request", panel: spec.panel }, { data: request });
  }

  dash.panels = {
    request(_, spec) {
      // Sent from outside this callback, or Dash would drop the request of a panel inside another as circular.
      const send = ask(spec);
      if (send) setTimeout(send);
      return dash.no_update;
    },
    // Ahead of Dash's own chain of callbacks, so that the server starts at once. Says whether any panel asked.
    hurry() {
      const sends = [...panels.values()].map((panel) => panel.section?.isConnected && ask(panel.spec)).filter(Boolean);
      sends.forEach((send) => send());
      return sends.length > 0;
    },
    follow: (statuses) => statuses.forEach(showStatus),
    change(value, shown) {
      if (JSON.stringify(value ?? null) === JSON.stringify(shown.value ?? null)) return dash.no_update;
      const empty = value === undefined || value === null || value === "" || Number.isNaN(value);
      const setting = typeof value === "number" ? Number((value / shown.scale).toPrecision(14)) : value;
      const resets = Object.fromEntries(shown.resets.map((name) => [name, null]));
      const values = panels.get(shown.name.split(".")[0])?.form?.values ?? {};
      if (shown.name in values) values[shown.name] = value ?? null;
      dash.address.go({ settings: { ...resets, [shown.name]: empty ? null : setting } });
      return { ...shown, value };
    },
  };

  function filteredRows(card) {
    const grid = card.querySelector(".grid > [id]");
    const api = grid && dash_ag_grid.getApi(grid.id);
    if (!api?.isAnyFilterPresent()) return null;
    const rows = [];
    api.forEachNodeAfterFilterAndSort((node) => rows.push(node.data._row));
    return rows;
  }

  document.addEventListener("click", (event) => {
    // An open dropdown's list is outside its menu, and a chosen option may already be gone from the page.
    const inside = (menu) => event.composedPath().some((each) => each === menu || each.matches?.(".dash-dropdown-content"));
    document.querySelectorAll("details.menu[open]").forEach((menu) => (menu.open = inside(menu)));
    const action = event.target.closest("[data-action]")?.dataset.action;
    if (!action) return;
    event.target.closest("details.menu")?.removeAttribute("open");
    const name = event.target.closest("[data-panel]").dataset.panel;
    const card = event.target.closest("[data-view]");
    if (action === "cancel") return resend(name, { job: panels.get(name).status.job, cancel: true });
    if (action === "again") return resend(name, { again: true });
    if (action === "svg" || action === "png") return dash.savePicture(card, action);
    const store = action === "csv" || action === "xlsx" ? "download-request" : `${action}-request`;
    const data = { ...panels.get(name).request, view: card.dataset.view, action, rows: filteredRows(card), at: Date.now() };
    dash.set_props(store, { data });
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") document.querySelectorAll("details.menu[open]").forEach((menu) => (menu.open = false));
  });

  // Dash says nothing when a request fails, which would leave the page waiting for ever.
  const send = window.fetch;
  window.fetch = async (...request) => {
    const response = await send(...request).catch((error) => {
      document.body.classList.add("unanswered");
      throw error;
    });
    if (response.status === 401) location.reload();
    if (response.status >= 500) document.body.classList.add("unanswered");
    return response;
  };
})();
