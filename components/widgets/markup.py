"""Packs a tree of components for the browser, where assets/markup.js unpacks it.

Dash watches each component on a page, and consults them all at every change, so its work grows with the square of their
number. Most are plain HTML that no callback names. These travel as one component, and only the rest stay Dash's own.
"""

from typing import Any

from dash.development.base_component import Component


def packed(tree: Any) -> Any:
    if tree is None or isinstance(tree, str):
        return tree
    live: list[dict[str, Any]] = []
    return {"namespace": "cohortlens", "type": "Markup", "props": {"tree": _plain(tree, live), "children": live}}


def element(tag: str, children: Any = None, **props: Any) -> dict[str, Any]:
    """HTML that Dash has no component for, such as a bare `input`. It can stand only in a tree that is packed."""
    return {"tag": tag, "props": props, "children": children}


def _plain(node: Any, live: list[dict[str, Any]]) -> Any:
    if isinstance(node, list | tuple):
        return [_plain(child, live) for child in node]
    if not isinstance(node, Component):
        return node
    # `to_plotly_json` would look up every property that the component might have.
    props = {name: value for name, value in vars(node).items() if not name.startswith(("_", "available_"))}
    if node._namespace == "dash_html_components":
        children = props.pop("children", None)
        if "id" not in props:
            return element(node._type.lower(), _plain(children, live), **props)
        props["children"] = packed(children)
    live.append({"namespace": node._namespace, "type": node._type, "props": props})
    return {"live": len(live) - 1}
