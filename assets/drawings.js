// What lies under the pointer in a drawing from components/figures/svg.py, and where a click on it leads.
(() => {
  const REACH = 24;
  const tip = Object.assign(document.createElement("div"), { className: "reading", hidden: true });
  document.body.append(tip);

  function nearest(drawing, event) {
    const toScreen = drawing.getScreenCTM();
    const placed = JSON.parse(drawing.dataset.readings).map(([x, y, text, move]) => {
      const at = new DOMPoint(x, y).matrixTransform(toScreen);
      return { at, text, move, away: Math.hypot(at.x - event.clientX, at.y - event.clientY) };
    });
    return placed.filter(({ away }) => away < REACH).sort((one, other) => one.away - other.away)[0];
  }

  function show(event) {
    const drawing = event.target.closest?.(".drawing");
    const reading = drawing && nearest(drawing, event);
    tip.hidden = !reading;
    drawing?.classList.toggle("leads-on", Boolean(reading?.move));
    if (!reading) return;
    tip.textContent = reading.text;
    tip.style.left = `${Math.min(reading.at.x - tip.offsetWidth / 2, document.body.clientWidth - tip.offsetWidth)}px`;
    tip.style.top = `${reading.at.y}px`;
  }

  for (const type of ["pointermove", "pointerdown"]) document.addEventListener(type, show);
  document.addEventListener("click", (event) => {
    const drawing = event.target.closest(".drawing");
    const move = drawing && nearest(drawing, event)?.move;
    if (!move) return;
    tip.hidden = true;
    dash_clientside.address.go(move);
  });
  for (const type of ["scroll", "keydown"]) document.addEventListener(type, () => (tip.hidden = true));
})();
