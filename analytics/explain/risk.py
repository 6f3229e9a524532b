"""For each class: the chance that noise makes it the verdict, and how often it came true after such a verdict."""

import numpy as np
import pandas as pd

from analytics.explain.case import Case
from analytics.explain.patient import DRAWS
from analytics.models.scoring import weighted_share
from analytics.stats.intervals import design_effect

FEWEST_PEERS = 100
PEER_SHARE = 0.2


def class_table(case: Case) -> pd.DataFrame:
    """`chance` is about measurement and `risk` about disease. A class is ruled out only when both are small, and the
    risk's whole interval lies below the `base_rate`."""
    judge, peers = case.judge, _peers(case)
    sampled = judge.sampled(case.row[None], case.spreads, DRAWS)[0]
    chance = judge.chances(case.row[None], case.spreads)[0] if judge.is_exact else sampled
    (risk, low, high), base_rate = observed(case, peers), observed(case, case.others)[0]
    columns = {
        "class": judge.classes,
        "chance": chance,
        "closed_form": chance if judge.is_exact else np.nan,
        "monte_carlo": sampled,
        "monte_carlo_error": np.sqrt(sampled * (1 - sampled) / DRAWS),
        "risk": risk,
        "risk_low": low,
        "risk_high": high,
        "peers": len(peers),
        "base_rate": base_rate,
        "ruled_out": (np.maximum(chance, risk) < case.question.rule_out) & (high < base_rate),
    }
    return pd.DataFrame(columns)


def _peers(case: Case) -> np.ndarray:
    """Others with the same held-out verdict; for a model without rules, those of them nearest in score."""
    peers = case.others[case.patients["says"].array.codes[case.others] == case.scores.argmax()]
    most = max(FEWEST_PEERS, round(PEER_SHARE * len(case.others)))
    if case.judge.rules or len(peers) <= most:
        return peers
    gaps = np.abs(case.patients["score"].to_numpy()[peers] - case.scores.max())
    return peers[gaps <= np.partition(gaps, most - 1)[most - 1]]


def observed(case: Case, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each class's share among these patients, weighted for loss to follow-up, with its interval."""
    actual, weights = case.patients["actual"].array.codes[positions], case.patients["weight"].to_numpy()[positions]
    squares = weights @ weights * design_effect(None if case.study.persons is None else case.study.persons[positions])
    return weighted_share(np.bincount(actual, weights, len(case.scores)), weights.sum(), squares)
