// What Dash's dropdowns and sliders lack for a screen reader.
new MutationObserver(() => {
  // A dropdown is reached through an input that is hidden from readers, and is named by its value alone. panels.css
  // removes that input. Here the dropdown itself takes the focus, so that its label is read, and then its value.
  for (const dropdown of document.querySelectorAll(".dash-dropdown[aria-labelledby]")) {
    dropdown.tabIndex = 0;
    dropdown.setAttribute("aria-describedby", dropdown.getAttribute("aria-labelledby"));
    dropdown.removeAttribute("aria-labelledby");
  }
  for (const part of document.querySelectorAll(".control-slider :is([role=slider], input):not([aria-label])")) {
    part.ariaLabel = part.closest(".control").ariaLabel;
  }
}).observe(document.body, { childList: true, subtree: true });
