"""The ideas that `fit_table` tries. Each proposes more features, given the model so far."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from anytable.model.landmarks import Effect, Landmarks, Place
from anytable.model.times import CALENDAR
from anytable.search.design import Design, Term
from anytable.search.evidence import Ridge, stretches
from anytable.search.survey import Survey
from helpers.method.features.categories import Category, Codes, Phrases, Words
from helpers.method.features.numeric import Feature, Number
from helpers.method.inputs import Array

LEVELS, WORDS = 500, 1000  # Columns of X to share among the categories, and among the texts.
MANY_LEVELS = 4000  # The same for the few columns whose rarer levels prove to matter.
AXES, LANDMARKS = 24, 900
FEWEST_GROUPS = 10


@dataclass(eq=False)
class Trial:
    """Some terms of a design, fitted to ``y``."""

    design: Design
    y: Array
    terms: list[Term]
    ridge: Ridge

    @cached_property
    def residuals(self) -> Array:
        """What it leaves unexplained."""
        return self.y - self.y.mean() - self.design.times(self.terms, self.ridge.weights)

    @property
    def gain(self) -> float:
        """How far its log evidence lies above that of a model with no features."""
        n = len(self.y)
        return self.ridge.evidence + (n - 1) / 2 * np.log(n * self.y.var())

    @cached_property
    def weights(self) -> dict[Term, Array]:
        """Each term's weights."""
        ends = np.cumsum([len(term.positions) for term in self.terms])
        return dict(zip(self.terms, np.split(self.ridge.weights, ends[:-1]), strict=True))

    @cached_property
    def influence(self) -> dict[str, float]:
        """The standard deviation of each column's effect, largest first."""
        effects: dict[str, Array] = {}
        for term, weights in self.weights.items():
            column = term.feature.columns[0]
            effects[column] = effects.get(column, 0) + term.block @ weights
        sizes = {column: effect.std() for column, effect in effects.items()}
        return dict(sorted(sizes.items(), key=lambda pair: -pair[1]))


def _shared(labels: Array, residuals: Array) -> tuple[float, float]:
    """Return the share of the residuals' variance that labels explain, and its z-score.

    This is a one-way analysis of variance, less what so many labels would explain by chance.
    """
    labels = pd.factorize(labels)[0]
    sizes, n = np.bincount(labels), len(labels)
    if not 2 <= len(sizes) <= n - 5 or not residuals.any():
        return 0.0, 0.0
    between = np.sum(np.bincount(labels, residuals) ** 2 / sizes) / (residuals @ residuals)
    chance = (len(sizes) - 1) / (n - 1)
    spread = np.sqrt(2 * chance * (1 - chance) / (n + 1))
    return (between - chance) / (1 - chance), (between - chance) / spread


def _labels(column: pd.Series) -> Array:
    return pd.factorize(column, use_na_sentinel=False)[0]


def _are_whole(values: Array) -> bool:
    return np.array_equal(values, np.floor(values), equal_nan=True)


def _named(found: Survey) -> dict[str, str]:
    """Return each column that holds a quantity, with the table's name for it."""
    return {name: name for name in found.numbers} | {f"{d} (days)": d for d in found.dates}


def lines(found: Survey) -> list[Feature]:
    """A straight line for each number and date."""
    return [Number(column, name=name) for column, name in _named(found).items()]


def _category(found: Survey, name: str, most: int) -> Category:
    kind = Phrases if name in found.texts else Category
    return kind(name, min_rows=2, max_levels=most)


def levels(rows: pd.DataFrame, found: Survey) -> list[Feature]:
    """A weight for each level that recurs. The commonest come first, whatever their column."""
    names = found.categories + found.texts
    sizes = [np.bincount(_labels(rows[name])) for name in names]
    ranked = np.sort(np.concatenate([[0], *sizes]))[::-1]
    # Take the commonest LEVELS, or up to four times as many while each has over 15 rows.
    first_cut, last_cut = ranked[np.minimum([LEVELS, 4 * LEVELS], len(ranked) - 1)]
    fewest = np.clip(15, last_cut, first_cut)
    floor = max(4, LEVELS // (4 * len(names) + 1))
    features: list[Feature] = [
        _category(found, name, max(floor, int(np.sum(size > fewest))))
        for name, size in zip(names, sizes, strict=True)
    ]
    if len(found.groups) > 1:
        features.append(Category(*found.groups, min_rows=2))
    return features


def more_levels(trial: Trial, found: Survey) -> list[Feature]:
    """Lift the cap on a column whose levels without a weight have much of their error in common."""
    features: list[Feature] = []
    room = MANY_LEVELS
    for term in trial.terms:
        if term.idea != "levels" or len(term.feature.columns) > 1:
            continue
        name = term.feature.columns[0]
        labels = _labels(trial.design.rows[name])
        sizes = np.bincount(labels)
        without = (term.block.sum(axis=1) == 0) & (sizes[labels] > 1)
        share, z = _shared(labels[without], trial.residuals[without])
        if share > 0.4 and z > 4 and room > 0:
            features.append(_category(found, name, room))
            room -= int(np.sum(sizes > 1))
    return features


def codes(trial: Trial, found: Survey) -> list[Feature]:
    """A weight for each value of the whole number that is most plainly a label, such as a customer.

    Rows with one value err in the same way, and unlike those of a quantity, its neighbours do not.
    This comes first, or bends in the customers' ages and incomes would learn who is who.
    """
    shares = {}
    for name in found.numbers:
        values = trial.design.rows[name].to_numpy()
        known = ~np.isnan(values)
        if name in found.clocks or not _are_whole(values):
            continue
        labels = pd.factorize(values[known], sort=True)[0]
        sizes = np.bincount(labels)
        if len(sizes) < FEWEST_GROUPS or sizes[sizes > 1].sum() <= 0.9 * len(values):
            continue
        share, z = _shared(labels, trial.residuals[known])
        means = np.bincount(labels, trial.residuals[known]) / sizes
        # Steps between unrelated means have twice their variance. A curve's have far less.
        if share > 0.3 and z > 4 and np.mean(np.diff(means) ** 2) > means.var():
            shares[name] = share
    best = sorted(shares, key=lambda name: -shares[name])[:1]
    return [Codes(name, min_rows=2, max_levels=MANY_LEVELS, name=name) for name in best]


def ids(trial: Trial, found: Survey) -> list[Feature]:
    """A line for a running number if the residuals drift along it, or a curve if they turn."""
    features: list[Feature] = []
    n, residuals = len(trial.y), trial.residuals
    for name in found.ids if residuals.any() else []:
        order = trial.design.rows[name].rank(method="first", na_option="top").to_numpy() - 1
        share, z = _shared(order * 5 // n, residuals)
        if np.corrcoef(order, residuals)[0, 1] ** 2 > max(0.05, 7 / n):
            features.append(Number(name))
        elif share > 0.05 and z > 4:
            features.append(Number(name, bends=4))
    return features


def logs(trial: Trial, found: Survey) -> list[Feature]:
    """The logs of the columns with a long tail."""
    return [Number(name, log=True) for name in found.long_tailed]


def words(trial: Trial | None, found: Survey) -> list[Feature]:
    """A weight for each common word of the text columns."""
    return [
        Words(name, min_rows=3, max_levels=max(5, WORDS // len(found.texts)))
        for name in found.texts
    ]


def bends(trial: Trial, found: Survey) -> list[Feature]:
    """Hinges for the most influential numbers."""
    rows, names = trial.design.rows, _named(found) | {name: name for name in found.ids}
    chosen = [c for c in trial.influence if c in names and rows[c].nunique() > 2][:40]
    logged = {term.feature.name for term in trial.terms if term.idea == "logs"}
    knots = int(np.clip(len(rows) // 15, 2, 8))
    return [Number(c, log=c in logged, bends=knots, name=names[c]) for c in chosen]


def seasons(trial: Trial, found: Survey) -> list[Feature]:
    """A curve over the weeks of the year, for each date that goes round it more than once."""
    rows = trial.design.rows
    return [
        Number(f"{date} (week)", bends=8, name=date)
        for date in found.dates
        if rows[f"{date} (days)"].max() - rows[f"{date} (days)"].min() > 1.5 * 365
    ]


def more_codes(trial: Trial, found: Survey) -> list[Feature]:
    """A weight for each value of a number, or part of a date, whose rows err in the same way."""
    names = {name: name for name in found.numbers}
    names |= {f"{date} ({part})": date for date in found.dates for part in CALENDAR}
    scored = []
    for column, name in names.items():
        values = trial.design.rows[column]
        labels = _labels(values)
        share, z = _shared(labels, trial.residuals)
        size = int(np.sum(np.bincount(labels) > 1))
        # Many values are costly. A measurement, unlike a whole number, is seldom a code.
        needed = 0.0
        if size > 60:
            needed = size * 2e-4 if _are_whole(values.to_numpy()) else 0.75
        if labels.max() >= 2 and z > 3 and share > needed:
            scored.append((z, size, Codes(column, min_rows=2, max_levels=MANY_LEVELS, name=name)))
    features: list[Feature] = []
    room = MANY_LEVELS
    for _, size, feature in sorted(scored, key=lambda entry: -entry[0])[:8]:
        if size <= room or not features:
            features.append(feature)
            room -= size
    return features


def combinations(trial: Trial) -> tuple[Landmarks, float] | None:
    """A kernel to landmarks, with an axis for each influential number and each fitted effect.

    It comes with a first guess at its penalty.
    """
    axes: list[tuple[float, Place | Effect]] = []
    rows = trial.design.rows
    quantities = {
        t.feature.columns[0] for t in trial.terms if isinstance(t.feature, Number | Codes)
    }
    for column in [column for column in trial.influence if column in quantities][:AXES]:
        axes.append((trial.influence[column], Place.learn(rows[column])))
    for term, weights in trial.weights.items():
        if isinstance(term.feature, Category):
            axes.append(((term.block @ weights).std(), Effect(term.feature, weights)))
    axes = sorted(axes, key=lambda pair: -pair[0])[:AXES]
    if len(axes) < 2 or axes[0][0] == 0:
        return None
    # A column with no effect of its own may still have one together with another.
    influence = np.array([size for size, _ in axes]) + 0.2 * trial.residuals.std()
    kernel = Landmarks([axis for _, axis in axes], influence, LANDMARKS, name="combinations")
    some, residuals = rows.iloc[:400], trial.residuals[:400]
    if len(some) < 100 or residuals.std() == 0:
        return kernel, 0.15
    kernel.fit(some)
    factors, penalty = stretches(np.nan_to_num(kernel.points(some)), residuals)
    kernel.influence = influence * factors**2
    return kernel, float(np.clip(penalty, 0.1, 1))  # So few rows tell it only roughly.


def scatter(trial: Trial, found: Survey) -> list[Feature]:
    """What the scatter may depend on: levels with many rows, and curves that can level off."""
    used, many = [t.feature.name for t in trial.terms], max(10, len(trial.y) // 200)
    numbers = [name for name in found.numbers if name in used and name not in found.clocks]
    return [
        *(Number(name, log=name in found.long_tailed, bends=2) for name in numbers[:AXES]),
        *(Category(name, min_rows=many) for name in found.categories if name in used),
    ]


IDEAS = {
    idea.__name__: idea
    for idea in (codes, ids, logs, seasons, bends, words, more_codes, more_levels)
}
