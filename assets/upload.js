// The Data page: uploads files with a progress bar, and turns its buttons and forms into requests.
(() => {
  const dash = (window.dash_clientside ??= {});
  const page = () => document.getElementById("data-page");
  // The draft outlives a reload, but not the tab.
  const KEY = "cohortlens-draft";
  const shownDraft = () => document.querySelector("[data-draft]")?.dataset.draft ?? "";
  let firstColumn = 0;

  function request(details) {
    firstColumn = details.first ?? firstColumn;
    return { draft: sessionStorage.getItem(KEY), first: firstColumn, sent: performance.now(), ...details };
  }
  const send = (details) => dash.set_props("data-request", { data: request(details) });
  dash.data = { start: () => request({ action: "show", first: 0 }) };

  function valueOf(field) {
    if (field.querySelector(".ticks")) {
      return [...field.querySelectorAll("[data-value]:has(:checked)")].map((tick) => tick.dataset.value);
    }
    const input = field.querySelector("input, select, textarea");
    if (input.type === "checkbox") return input.checked;
    return input.tagName === "SELECT" ? input.value.slice(1) : input.value;
  }

  function submit(source, text) {
    const form = source.closest(".data-dialog") ?? source.closest("[data-form]");
    const fields = [...(form?.querySelectorAll("[data-field]") ?? [])].map((field) => [field.dataset.field, valueOf(field)]);
    send({ fields: Object.fromEntries(fields), ...JSON.parse(text) });
  }

  function post(file, draft, onProgress) {
    return new Promise((resolve, reject) => {
      const call = new XMLHttpRequest();
      call.open("POST", page().dataset.upload);
      call.setRequestHeader("Content-Type", "application/octet-stream");
      call.setRequestHeader("X-File-Name", encodeURIComponent(file.name));
      if (draft) call.setRequestHeader("X-Draft", draft);
      call.upload.onprogress = (event) => onProgress(event.loaded);
      call.onerror = () => reject(new Error(`The upload of “${file.name}” failed. Try again.`));
      call.onload = () => {
        const sentence = call.getResponseHeader("Content-Type")?.startsWith("text/plain");
        if (call.status === 200) resolve(JSON.parse(call.responseText).draft);
        else reject(new Error(sentence ? call.responseText : `The server refused “${file.name}” (${call.status}).`));
      };
      call.send(file);
    });
  }

  async function upload(files, replacing = "") {
    const bar = document.getElementById("upload-progress");
    if (!files.length || bar.classList.contains("shown")) return;
    const total = files.reduce((sum, file) => sum + file.size, 0);
    const limit = Number(page().dataset.limit);
    let [draft, done] = [shownDraft(), 0];
    bar.classList.add("shown");
    bar.lastChild.value = 0;
    try {
      if (total > limit) throw new Error(`That is over the limit of ${limit / 2 ** 30} GB. Export fewer columns or patients.`);
      for (const file of files) {
        bar.firstChild.textContent = `Uploading ${file.name}`;
        draft = await post(file, draft, (loaded) => (bar.lastChild.value = (done + loaded) / (total || 1)));
        sessionStorage.setItem(KEY, draft);
        done += file.size;
      }
      send({ action: "uploaded", name: replacing, first: 0 });
    } catch (error) {
      send({ action: "failed", name: error.message });
    } finally {
      bar.classList.remove("shown");
    }
  }

  document.addEventListener("click", ({ target }) => {
    const source = target.closest("[data-act], [data-choose]");
    if (source?.dataset.act) submit(source, source.dataset.act);
    else if (source) {
      const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept: source.dataset.choose });
      input.onchange = () => upload([...input.files], source.dataset.replacing);
      input.click();
    }
  });

  document.addEventListener("change", ({ target }) => {
    const form = target.closest("[data-change]");
    if (form) submit(form, form.dataset.change);
  });

  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches("input")) target.closest(".data-dialog")?.querySelector(".submit").click();
  });

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!page() || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      page().classList.toggle("dragging", type === "dragover");
      if (type === "drop") upload([...event.dataTransfer.files]);
    });
  }
})();
