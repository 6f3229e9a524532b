// Present mode: keys and clicks become the `showing` store, which components/pages/report/stage.py draws.
(() => {
  const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity };
  const SLACK = 12; // pixels too few to be worth a key press
  let showing = null;

  const stage = () => document.getElementById("stage");
  const view = () => stage()?.querySelector(".view");
  const hiddenBelow = (box) => (box ? box.scrollHeight - box.clientHeight - box.scrollTop : 0);
  const markMore = () => stage()?.classList.toggle("has-more", hiddenBelow(view()) > SLACK);
  const redrawn = new MutationObserver(markMore);

  function show(next) {
    showing = next && { ...next, font: Math.round(Math.max(13, innerWidth / 88)) };
    document.body.classList.toggle("presenting", Boolean(showing));
    if (stage()) dash_clientside.set_props("showing", { data: showing });
    if (!showing && document.fullscreenElement) document.exitFullscreen();
  }

  function press(key) {
    if (key === "Escape") return show(null);
    const box = view();
    const unseen = { 1: hiddenBelow(box), [-1]: box?.scrollTop }[STEPS[key]];
    if (unseen > SLACK) return box.scrollBy(0, STEPS[key] * box.clientHeight * 0.8);
    const slides = Number(stage().querySelector("[data-slides]")?.dataset.slides ?? 1);
    const index = Math.max(0, Math.min(slides - 1, showing.index + STEPS[key]));
    if (index !== showing.index) show({ ...showing, index, group: null });
  }

  document.addEventListener("click", ({ target }) => {
    const { present, key, group } = target.closest("[data-present], #stage button")?.dataset ?? {};
    if (key) press(key);
    if (group) show({ ...showing, group });
    if (present) {
      show({ deck: present, index: 0, group: null });
      stage().focus();
      redrawn.observe(stage(), { childList: true, subtree: true });
      // Where the browser refuses, the stage still fills the window.
      document.documentElement.requestFullscreen?.().catch(() => {});
    }
  });

  document.addEventListener("keydown", (event) => {
    if (!showing || !(event.key in STEPS || event.key === "Escape")) return;
    if (event.key === " " && event.target.matches("button")) return;
    event.preventDefault();
    // A group's button would keep its focus ring on the next slide, and look chosen.
    stage().focus();
    press(event.key);
  });

  document.addEventListener("fullscreenchange", () => showing && show(document.fullscreenElement ? showing : null));
  document.addEventListener("scroll", () => showing && markMore(), true);
  addEventListener("popstate", () => showing && show(null));
})();
