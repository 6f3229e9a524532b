// Saves a card's figure. A picture leaves the page behind, so it takes the card's title and source with it.
(() => {
  const HEADING = 80;

  function saveChart(chart, { title, source, format, filename }) {
    const layout = structuredClone(chart.layout);
    const [width, height] = [Math.max(chart.offsetWidth, 900), chart.offsetHeight + HEADING];
    layout.margin = { ...layout.margin, t: chart._fullLayout._size.t + HEADING };
    layout.title = {
      text: title.innerHTML,
      subtitle: { text: source.innerHTML, font: { size: 12 } },
      ...{ x: 0, xref: "container", y: 1, yref: "container", yanchor: "top", pad: { t: 18, l: 12 } },
    };
    Plotly.downloadImage({ data: chart.data, layout }, { format, width, height, scale: format === "png" ? 2 : 1, filename });
  }

  async function saveDrawing(drawing, { title, source, format, filename }) {
    const copy = drawing.cloneNode(true);
    const [width, height] = [drawing.viewBox.baseVal.width + 24, drawing.viewBox.baseVal.height + HEADING];
    copy.removeAttribute("data-readings");
    for (const [name, value] of Object.entries({ width, height, viewBox: `-12 -64 ${width} ${height}` })) copy.setAttribute(name, value);
    const size = Math.min(16, (1.75 * width) / title.textContent.length);
    copy.insertAdjacentHTML(
      "afterbegin",
      `<rect x="-12" y="-64" width="100%" height="100%" fill="white"/>
       <text y="-38" font-size="${size}">${title.innerHTML}</text><text y="-20">${source.innerHTML}</text>`,
    );
    const svg = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
    const href = format === "png" ? await asPng(svg) : svg;
    Object.assign(document.createElement("a"), { href, download: `${filename}.${format}` }).click();
  }

  async function asPng(src) {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL();
  }

  (window.dash_clientside ??= {}).savePicture = (card, format) => {
    const [title, source] = [card.querySelector("h2"), card.querySelector(".source")];
    const filename = `${card.closest("[data-panel]").dataset.panel}-${card.dataset.view}`;
    const figure = card.querySelector(".js-plotly-plot, .drawing");
    (figure.matches(".drawing") ? saveDrawing : saveChart)(figure, { title, source, format, filename });
  };
})();
