"""Climb from straight lines to combinations, keeping each idea that the evidence supports."""

from collections.abc import Callable, Collection
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from anytable.model.errors import Scale
from anytable.model.folds import as_days
from anytable.model.model import centred_effects
from anytable.model.training import scale_for
from anytable.search import ideas
from anytable.search.design import Design, Term, positions_of, sums_in_batches, widths_of
from anytable.search.evidence import SETTLED, Ridge, Sums, solve, tune
from anytable.search.ideas import IDEAS, DateParts, Trial
from anytable.search.survey import Survey
from helpers.method.features.categories import Category, Phrases
from helpers.method.features.encoder import Encoder, Step
from helpers.method.features.numeric import Feature, HoldLatest, Number
from helpers.method.inputs import Array
from helpers.method.linear import LinearModel
from helpers.method.metrics import rmse

TRIAL_ROWS = 25_000  # Ideas are tried on a sample of this size. The final fit uses every row.
CLEAR_GAIN = 3.0  # The rise in log evidence that an idea must bring: odds of 20 to 1.


class Draft(NamedTuple):
    """A search halfway: its rows and targets, and what it has chosen so far."""

    rows: pd.DataFrame
    y: Array
    steps: list[Step]
    scale: Scale
    trial: Trial


@dataclass
class Outcome:
    """What a search ends with.

    Attributes:
        trial: The best model without combinations.
        alpha: The typical penalty on the plainest features.
    """

    scale: Scale
    encoder: Encoder
    column_means: Array
    linear: LinearModel
    alpha: float
    trial: Trial

    def predict(self, rows: pd.DataFrame) -> Array:
        """Predict typed rows."""
        prepared = self.encoder.prepare(rows)
        means, weights = self.column_means, self.linear.weights
        effects = centred_effects(self.encoder, means, weights, prepared)
        return self.scale.back(self.linear.intercept + means @ weights + effects.sum(axis=0))


@dataclass
class Search:
    """The whole of `fit_table`'s fitting, which can be repeated on any part of the rows.

    Attributes:
        progress: Is told how many more rows have been worked through.
    """

    found: Survey
    progress: Callable[[int], object]
    skip: Collection[str] = ()
    log: bool | None = None
    alpha: float | None = None
    time: str | None = None

    def __call__(self, rows: pd.DataFrame, y: Array) -> Outcome | None:
        """Fit typed rows. Return None if nothing in them varies."""
        draft = self.begin(rows, y)
        return self.complete(draft) if draft else None

    def begin(self, rows: pd.DataFrame, y: Array) -> Draft | None:
        """Do the quick part: choose the scale and the ideas, on a sample of the rows."""
        steps: list[Step] = [DateParts(name) for name in self.found.dates]
        for step in steps:
            rows = step(rows)
        some = np.random.RandomState(0).permutation(len(y))[:TRIAL_ROWS]
        design = Design(rows.iloc[some])
        plain = design.add("lines", ideas.lines(self.found))
        plain += design.add("levels", ideas.levels(design.rows, self.found))
        plain = plain or design.add("words", ideas.words(None, self.found))
        plain = plain or design.add("ids", [Number(name) for name in self.found.ids])
        if not plain or np.ptp(y) == 0:
            return None
        scale, trial = self._best_scale(design, plain, y[some], self._scales(y))
        return Draft(rows, y, steps, scale, trial)

    def complete(self, draft: Draft) -> Outcome:
        """Do the slow part: settle any trend, add combinations, and fit every row."""
        rows, y, steps, scale, trial = draft
        if hold := self._hold(trial):
            hold.fit(rows, y)
            steps.append(hold)
        features, means, linear = self._finish(trial, rows, scale.forward(y))
        plainest = [term.idea == trial.terms[0].idea for term in trial.terms]
        alpha = float(np.median(trial.ridge.penalties[plainest]))
        return Outcome(scale, Encoder(features, steps), means, linear, alpha, trial)

    def _ridge(self, sums: Sums, widths: Array, names: list[str], start: Array) -> Ridge:
        self.progress(0)
        if self.alpha is not None:
            return solve(sums, widths, np.full(len(widths), self.alpha))
        return tune(sums, widths, names, start)

    def _try(self, design: Design, y: Array, terms: list[Term], before: Trial | None) -> Trial:
        """Fit some terms, starting from the penalties of an earlier trial."""
        known = dict(zip(before.terms, before.ridge.penalties, strict=True)) if before else {}
        start = np.array([known.get(term, 3.0) for term in terms])
        names = [term.idea for term in terms]
        ridge = self._ridge(design.sums(terms, y), widths_of(terms), names, start)
        return Trial(design, y, terms, ridge)

    def _add(self, name: str, best: Trial) -> Trial:
        """Try one idea, and keep it if the evidence clearly rises."""
        if name.removeprefix("more_") in self.skip:
            return best
        added = best.design.add(name, IDEAS[name](best, self.found))
        if not (added := [term for term in added if term not in best.terms]):
            return best
        kept = best.terms
        if name == "more_levels":
            lifted = {term.feature.name for term in added}
            kept = [
                term for term in kept if term.idea != "levels" or term.feature.name not in lifted
            ]
        trial = self._try(best.design, best.y, kept + added, best)
        needed = best.ridge.evidence + CLEAR_GAIN + SETTLED * len(best.y)
        return trial if trial.ridge.evidence > needed else best

    def _climb(self, best: Trial) -> Trial:
        """Try each idea in turn, and once more if the noise that may have hidden it has halved."""
        noise = {}
        for name in IDEAS:
            noise[name], best = best.residuals.var(), self._add(name, best)
        for name in IDEAS:
            if best.residuals.var() < noise[name] / 2:
                best = self._add(name, best)
        return best

    def _scales(self, y: Array) -> list[Scale]:
        """Return the scales to try, the plainest first."""
        if self.log is not None:
            return [scale_for(y, self.log)]
        if y.min() < 0:
            return [scale_for(y, False)]
        log = scale_for(y, True)
        scales = [scale_for(y, False), replace(log, lift=float(y.mean()))]
        if np.mean(y == 0) < 0.01:  # A pure log would set the zeros far apart from the rest.
            scales.append(log)
        return scales

    def _best_scale(
        self, design: Design, plain: list[Term], y: Array, scales: list[Scale]
    ) -> tuple[Scale, Trial]:
        """Climb on the more promising of the first two scales, then see if another does better."""

        def evidence(scale: Scale, trial: Trial) -> float:
            """Return the evidence for the target itself, which is comparable between scales."""
            if not scale.log:
                return trial.ridge.evidence
            return trial.ridge.evidence - trial.y.mean() * (len(y) - 1) - CLEAR_GAIN

        starts = [(s, self._try(design, s.forward(y), plain, None)) for s in scales[:2]]
        first, start = max(starts, key=lambda pair: evidence(*pair))
        best = first, self._climb(start)
        if len(scales) == 1:
            return best
        squares = _held_out_squares(*best)
        for scale in scales:
            if scale == first:
                continue
            rival = scale, self._try(design, scale.forward(y), best[1].terms, best[1])
            theirs = _held_out_squares(*rival)
            gain = squares - theirs
            luck = gain.std() / np.sqrt(len(gain))
            likelier = evidence(*rival) > evidence(*best)
            if gain.mean() > (0 if likelier else 2 * luck):
                best, squares = rival, theirs
        if best[0] != first and len(y) < 1000:  # Some ideas may only have made up for the scale.
            best = best[0], self._climb(self._try(design, best[1].y, plain, None))
        return best

    def _hold(self, trial: Trial) -> HoldLatest | None:
        """Return a step that stops the trend in time, if that predicts the latest rows better."""
        if self.time is None:
            return None
        hold = HoldLatest(f"{self.time} (days)" if self.time in self.found.dates else self.time)
        if hold.column not in trial.influence:
            return None
        rows = trial.design.rows
        when = as_days(rows[hold.column])
        late = when >= np.nanquantile(when, 0.8)
        early = Design(rows[~late])
        if late.sum() < 3 or len(early.rows) < 5 or early.rows[hold.column].nunique() < 2:
            return None
        terms: list[Term] = []
        for idea in dict.fromkeys(term.idea for term in trial.terms):
            terms += early.add(idea, [copy(t.feature) for t in trial.terms if t.idea == idea])
        known = {
            repr(t.feature): p for t, p in zip(trial.terms, trial.ridge.penalties, strict=True)
        }
        penalties = np.array([known[repr(term.feature)] for term in terms])
        weights = solve(early.sums(terms, trial.y[~late]), widths_of(terms), penalties).weights
        means = early.means[positions_of(terms)]
        truth = trial.y[late] - trial.y[~late].mean()
        encoder = Encoder([term.feature for term in terms])
        hold.fit(early.rows, trial.y[~late])
        following, holding = (
            rmse(truth, centred_effects(encoder, means, weights, asked).sum(axis=0))
            for asked in (rows[late], hold(rows[late]))
        )
        return hold if holding < following else None

    def _finish(
        self, trial: Trial, rows: pd.DataFrame, y: Array
    ) -> tuple[list[Feature], Array, LinearModel]:
        """Fit every row, with combinations if the evidence supports them."""
        features = [term.feature for term in trial.terms]
        names, widths = [term.idea for term in trial.terms], widths_of(trial.terms)
        ridge, means = trial.ridge, trial.design.means[positions_of(trial.terms)]
        sampled = len(trial.y) < len(y)
        kernel = None
        if not {"products", "bumps"} & set(self.skip):
            kernel = ideas.combinations(trial)
        if sampled:
            features = [copy(feature) for feature in features]
            for feature in features:
                if type(feature) is Category:  # The whole table has levels that the sample lacks.
                    feature.max_levels = min(2 * feature.max_levels, ideas.MANY_LEVELS)
                if not isinstance(feature, Phrases):  # The sample has the common words.
                    feature.fit(rows)
            widths = np.array([feature.transform(rows.iloc[:1]).shape[1] for feature in features])
        if kernel or sampled:
            p = widths.sum()
            sums, every_mean = sums_in_batches(
                [*features, kernel] if kernel else features, rows, y, self.progress
            )
        if sampled:
            additive = Sums(sums.gram[:p, :p], sums.right[:p], sums.total, sums.n)
            ridge, means = self._ridge(additive, widths, names, ridge.penalties), every_mean[:p]
        weights = ridge.weights
        if kernel:
            sums.likeness = kernel.likeness(kernel.centres) + 1e-4 * np.eye(len(kernel.centres))
            widths, start = np.append(widths, len(kernel.centres)), np.append(ridge.penalties, 0.1)
            joint = self._ridge(sums, widths, [*names, "combinations"], start)
            if joint.evidence > ridge.evidence + CLEAR_GAIN:
                features, means, weights = [*features, kernel], every_mean, joint.weights
        return features, means, LinearModel(float(y.mean() - means @ weights), weights)


def _held_out_squares(scale: Scale, trial: Trial) -> Array:
    """Return squared leave-one-out misses in the target's own units, for some of the rows."""
    some = slice(3000)
    rotated = trial.design.times(trial.terms, trial.ridge.root.T, some)
    leverage = 1 / len(trial.y) + np.einsum("ij,ij->i", rotated, rotated)
    held_out = trial.y[some] - trial.residuals[some] / np.maximum(1 - leverage, 1e-9)
    return (scale.back(trial.y[some]) - scale.back(held_out)) ** 2
