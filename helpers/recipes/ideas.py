"""The ideas that `fit_table` tries. Each proposes new feature lists, given the model so far."""

from collections.abc import Iterator
from itertools import combinations
from typing import TypeVar

import numpy as np
import pandas as pd

from helpers.method.features.categories import Category, Codes, Words
from helpers.method.features.encoder import Encoder
from helpers.method.features.numeric import Bumps, Feature, Number, Product, numbers
from helpers.method.linear import fit_linear
from helpers.recipes.model import Model
from helpers.recipes.survey import DateParts, Survey, listing

LEVEL_BUDGET = 600  # Columns of X to share among the categories, and again among the words.

Proposals = Iterator[tuple[str, list[Feature]]]
Kind = TypeVar("Kind", bound=Feature)


def plain_features(found: Survey) -> tuple[list[Feature], list[str]]:
    """Return a line for each number and a column for each common level, and say so."""
    labelled = found.categories + found.texts
    most = max(4, LEVEL_BUDGET // max(1, len(found.texts) + len(found.categories) // 4))
    features: list[Feature] = [Number(name) for name in found.numbers]
    features += [Category(name, min_rows=2, max_levels=most) for name in labelled]
    for name in found.dates:
        features.append(Number(f"{name} (days)", name=name))
        features += [Codes(f"{name} ({part})", name=name, scale=0.5) for part in DateParts.PARTS]
    sentences = [
        (found.numbers, "Standardised {} (lesson 09)."),
        (labelled, "One-hot encoded {}; rare and unseen levels get no column (lesson 08)."),
        (
            found.dates,
            "Turned {} into a count of days, with month, weekday and any hour as levels.",
        ),
    ]
    return features, [text.format(listing(names)) for names, text in sentences if names]


def _ranked(model: Model, rows: pd.DataFrame, kind: type[Kind]) -> list[Kind]:
    """Return one feature of this kind for each column, with the most influential first."""
    influence = model.contributions(rows).std()
    features = {f.columns[0]: f for f in model.encoder.features if type(f) is kind}
    return sorted(features.values(), key=lambda feature: -influence[feature.name])


def _line(feature: Number, bends: int = 0) -> Number:
    return Number(feature.columns[0], log=feature.log, bends=bends, name=feature.name)


def logs(model: Model, rows: pd.DataFrame, found: Survey) -> Proposals:
    """Take logs of the columns with a long tail, in place of the originals or beside them."""
    if names := found.long_tailed:
        logged, old = [Number(name, log=True) for name in names], model.encoder.features
        others = [feature for feature in old if feature.columns[0] not in names]
        yield f"Replaced the long-tailed {listing(names)} by logs (lesson 03).", [*others, *logged]
        yield f"Added logs of the long-tailed {listing(names)} (lesson 03).", [*old, *logged]


def words(model: Model, rows: pd.DataFrame, found: Survey) -> Proposals:
    """Give a weight to each common word of the text columns."""
    if found.texts:
        most = LEVEL_BUDGET // len(found.texts)
        added = [Words(name, min_rows=3, max_levels=most, scale=0.7) for name in found.texts]
        sentence = f"Gave a weight to each common word in {listing(found.texts)} (lesson 13)."
        yield sentence, [*model.encoder.features, *added]


def bends(model: Model, rows: pd.DataFrame, found: Survey) -> Proposals:
    """Add hinges: a few to the main numbers, a few to all of them, or many to all of them."""
    lines = [f for f in _ranked(model, rows, Number) if rows[f.columns[0]].nunique() > 3]
    for most, knots in [(3, 2), (25, 2), (25, 7)] if lines else []:
        chosen = lines[:most]
        others = [feature for feature in model.encoder.features if feature not in chosen]
        names = listing([feature.name for feature in chosen])
        sentence = f"Let {names} bend at up to {knots} points (lesson 13)."
        yield sentence, [*others, *(_line(feature, knots) for feature in chosen)]


def codes(model: Model, rows: pd.DataFrame, found: Survey) -> Proposals:
    """Give a weight to each value of a number, if its rows have residuals in common."""
    errors, names = pd.Series(model.fit.errors), []
    for name in found.numbers:
        groups = errors.groupby(numbers(rows[name]))
        explained = (groups.size() * groups.mean() ** 2).sum()
        if 3 <= groups.ngroups <= min(200, len(rows) / 10):
            names += [name] * bool(explained > _by_chance(groups.ngroups) * errors.var())
    if names := names[:6]:
        sentence = f"Also treated the numbers in {listing(names)} as categories (lesson 13)."
        yield sentence, [*model.encoder.features, *(Codes(name, min_rows=2) for name in names)]


def products(model: Model, rows: pd.DataFrame, found: Survey) -> Proposals:
    """Add the few products of influential columns that best explain the residuals."""
    lines = _ranked(model, rows, Number)[:6]
    kinds = [Category(*f.columns, max_levels=8) for f in _ranked(model, rows, Category)[:4]]
    pairs = list(combinations([*map(_line, lines), *kinds], 2))
    pairs += [(_line(line, bends=5), kind) for line in lines for kind in kinds]
    errors, gains = model.fit.errors, {}
    for product in (Product(a, b, scale=0.5, name=f"{a.name} × {b.name}") for a, b in pairs):
        X = Encoder([product]).fit_transform(rows)
        left = errors - fit_linear(X, errors, 1.0).predict(X)
        gain = len(rows) * (errors.var() - left.var()) - _by_chance(X.shape[1]) * errors.var()
        if gain > 0:
            gains[product] = gain
    best = sorted(gains, key=lambda product: -gains[product])
    for most in sorted({min(2, len(best)), min(8, len(best))} - {0}):
        names = listing(dict.fromkeys(product.name for product in best[:most]))
        yield f"Added the interactions {names} (lesson 13).", model.encoder.features + best[:most]


def bumps(model: Model, rows: pd.DataFrame, found: Survey) -> Proposals:
    """Add radial basis features over the most influential numbers."""
    axes = [_line(feature) for feature in _ranked(model, rows, Number)[:10]]
    if len(axes) > 1:
        width = 0.6 * np.sqrt(len(axes))
        added = Bumps(axes, landmarks=300, width=width, scale=2, name="combinations (bumps)")
        sentence = f"Added bumps for combinations of {listing([f.name for f in axes])} (lesson 14)."
        yield sentence, [*model.encoder.features, added]


def _by_chance(columns: int) -> int:
    """Return how many rows' worth of squared error useless columns seldom explain."""
    return 2 * columns + 5  # Each explains one on average.


IDEAS = {idea.__name__: idea for idea in (logs, words, bends, codes, products, bumps)}
