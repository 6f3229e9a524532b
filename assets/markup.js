// Draws what components/widgets/markup.py packs: plain HTML, with Dash's own components in their places.
(() => {
  const { createElement, Fragment, useLayoutEffect, useRef } = React;

  // An answer puts its value in a field, unless the user is typing there and the value has not changed.
  function Field({ tag, value, ...props }) {
    const [field, last] = [useRef(), useRef()];
    useLayoutEffect(() => {
      if (value !== last.current || field.current !== document.activeElement) field.current.value = value;
      last.current = value;
    });
    return createElement(tag, { ...props, ref: field });
  }

  function Markup({ tree, children }) {
    const live = [children].flat();
    const all = (nodes) => (nodes === null ? [] : [nodes].flat().map(one));
    function one(node) {
      if (node === null || typeof node !== "object") return node;
      if (Array.isArray(node)) return createElement(Fragment, null, ...all(node));
      if ("live" in node) return live[node.live];
      const { tag, props } = node;
      const isField = tag === "input" || tag === "select";
      return createElement(isField ? Field : tag, isField ? { tag, ...props } : props, ...all(node.children));
    }
    return one([tree].flat());
  }

  window.cohortlens = { Markup };
})();
