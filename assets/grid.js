// What the column definitions in components/widgets/tables.py call.
Object.assign((window.dashAgGridFunctions ??= {}), {
  formatCell(value, style, digits) {
    const fixed = (number, places) =>
      number
        .toLocaleString("en-GB", { minimumFractionDigits: places, maximumFractionDigits: places, signDisplay: "negative" })
        .replace("-", "−");
    if (value === null || value === undefined) return "–";
    if (style === "text" || style === "figure") return String(value);
    if (style === "p") return value < 0.001 ? "< 0.001" : fixed(value, value < 0.1 ? 3 : 2);
    if (style === "percent") return `${fixed(100 * value, digits)}%`;
    return fixed(value, style === "count" ? 0 : digits);
  },

  percentOf: ({ data, colDef }) => (data[colDef.field] === null ? null : Number((100 * data[colDef.field]).toPrecision(14))),

  followRow({ data, event }) {
    if (data?.go && (event.type === "click" || event.key === "Enter")) dash_clientside.address.go(data.go);
  },
});
