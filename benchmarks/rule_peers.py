"""pyfim and CleverMiner as black boxes, each from a DataFrame of categories to a table of rules."""

import contextlib
import io

import numpy as np
import pandas as pd

PYFIM_ALGORITHMS = ("eclat", "fpgrowth", "apriori")


def pyfim_rules(
    frame: pd.DataFrame, targets: list[str], length: int, base: int, confidence: float, algorithm: str = "eclat"
) -> pd.DataFrame:
    """Items are whole numbers, the quickest form for pyfim, and they are not turned back into words."""
    import fim

    sizes = [len(column.cat.categories) for _, column in frame.items()]
    first = dict(zip(frame, np.cumsum([0, *sizes]).tolist(), strict=False))
    transactions = np.column_stack([frame[name].cat.codes.astype(np.int32) + first[name] for name in frame]).tolist()
    heads = [first[name] + code for name in targets for code in range(len(frame[name].cat.categories))]
    rules = getattr(fim, algorithm)(
        transactions,
        target="r",
        supp=-base,
        conf=100 * confidence,
        zmin=2,
        zmax=length + 1,
        report="abh",
        mode="o",
        appear={None: "a", **dict.fromkeys(heads, "c")},
    )
    return pd.DataFrame(rules, columns=["consequent", "antecedent", "a", "covered", "cases"])


def cedent(kinds: dict[str, tuple[str, int]], longest: int, shortest: int = 1) -> dict:
    """`kinds` gives each variable's coefficient in CleverMiner's terms, and the most categories in it."""
    attributes = [{"name": name, "type": kind, "minlen": 1, "maxlen": most} for name, (kind, most) in kinds.items()]
    return {"attributes": attributes, "minlen": shortest, "maxlen": longest, "type": "con"}


def cleverminer_rules(frame: pd.DataFrame, base: int, confidence: float, **cedents: dict) -> pd.DataFrame:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        from cleverminer import cleverminer

        miner = cleverminer(df=frame.copy(), proc="4ftMiner", quantifiers={"Base": base, "conf": confidence}, **cedents)
    tables = [miner.get_fourfold(number + 1) for number in range(miner.get_rulecount())]
    return pd.DataFrame(tables, columns=list("abcd"))
