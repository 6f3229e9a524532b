// Sends the patient's form as private settings, and refuses in place what is not a number.
(() => {
  const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
  const LARGEST = 1e15;

  const send = (settings) =>
    dash_clientside.address.go({
      settings: Object.fromEntries(Object.entries(settings).map(([field, value]) => [`private-case.${field}`, value])),
    });

  function refusal(input) {
    const text = input.value.trim();
    if (!text) return "";
    if (!NUMBER.test(text)) return `“${text}” is not a number${text.includes(",") ? "; use a decimal point" : ""}.`;
    if (Math.abs(text) > LARGEST) return "That is too large.";
    return text < 0 && input.closest("[data-role=spread]") ? "A spread can't be negative." : "";
  }

  function isSound(field) {
    const inputs = [...field.querySelectorAll("input")];
    inputs.forEach((input) => input.setAttribute("aria-invalid", Boolean(refusal(input))));
    const reason = inputs.map(refusal).find(Boolean);
    field.querySelector(".refusal").textContent = reason ? `${reason} Nothing is updated until it is mended.` : "";
    return !reason;
  }

  function sendValues(record) {
    const fields = [...record.querySelectorAll("[data-variable]")];
    if (!fields.map(isSound).every(Boolean)) return;
    const [values, spreads] = [Object.create(null), Object.create(null)];
    for (const field of fields) {
      const [value, spread] = field.querySelectorAll("input, select");
      const text = value.matches("input") ? value.value.trim() : value.value;
      if (text !== field.dataset.recorded) values[field.dataset.variable] = text;
      if (spread?.value.trim()) spreads[field.dataset.variable] = Number(spread.value);
    }
    send({ patient: record.dataset.patient, values, spreads, chosen_in: JSON.parse(record.dataset.scope) });
  }

  // The next answer puts the values in force back in the fields, so refusals end when it is asked for.
  new MutationObserver(() => {
    for (const input of document.querySelectorAll('[data-state="asking"] .record [aria-invalid="true"]')) {
      input.removeAttribute("aria-invalid");
      input.closest(".field").querySelector(".refusal").textContent = "";
    }
  }).observe(document.documentElement, { subtree: true, attributeFilter: ["data-state"] });

  document.addEventListener("change", ({ target }) => {
    const record = target.closest(".record");
    if (!record) return;
    if (!target.closest("[data-role=finder]")) return sendValues(record);
    send({ patient: target.value.trim(), values: null, chosen_in: JSON.parse(record.dataset.scope) });
  });
})();
