"""Fitted models as bytes. skops rebuilds only trusted types, so unlike a pickle a stored model can't run code."""

import pkgutil
from collections.abc import Iterator, Mapping
from typing import Any

OUR_PACKAGES = ("analytics.models.", "analytics.study.", "analytics.core.")
OTHER_TYPES = frozenset(
    {
        "builtins.frozenset",
        "builtins.object",
        "numpy.dtype",
        "sklearn.calibration._CalibratedClassifier",
        "sklearn.calibration._SigmoidCalibration",
        "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
        "sklearn.model_selection._split.KFold",
        "sklearn.model_selection._split.StratifiedKFold",
        "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
        "sklearn.tree._tree.Tree",
    }
)
"""Trusted beside our own types and those that skops itself trusts: arrays and scikit-learn's estimators."""


class StoredModels(Mapping[str, Any]):
    """Rebuilds each model when it is first used. Most readers of an answer use none, and skops is slow to import."""

    def __init__(self, stored: Mapping[str, tuple[bytes, list[str]]]) -> None:
        self.stored = stored
        self._loaded: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._loaded:
            import skops.io

            content, types = self.stored[name]
            self._loaded[name] = skops.io.loads(content, trusted=list(filter(_is_trusted, types)))
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self.stored

    def __iter__(self) -> Iterator[str]:
        return iter(self.stored)

    def __len__(self) -> int:
        return len(self.stored)


def store(models: Mapping[str, Any]) -> Mapping[str, tuple[bytes, list[str]]]:
    """Each model's bytes, and the types in it that need our trust. Raises TypeError if one doesn't have it."""
    return models.stored if isinstance(models, StoredModels) else {name: _dump(each) for name, each in models.items()}


def _dump(model: Any) -> tuple[bytes, list[str]]:
    import skops.io

    content = skops.io.dumps(model)
    types = skops.io.get_untrusted_types(data=content)
    if refused := [name for name in types if not _is_trusted(name)]:
        raise TypeError(f"A model holds types that are not trusted for storage: {', '.join(refused)}.")
    return content, types


def _is_trusted(name: str) -> bool:
    if name.startswith(OUR_PACKAGES):
        # Defined there, and not merely imported there.
        return str(getattr(pkgutil.resolve_name(name), "__module__", "")).startswith(OUR_PACKAGES)
    return name in OTHER_TYPES
