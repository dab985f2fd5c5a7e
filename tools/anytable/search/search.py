"""Climb from straight lines to combinations, keeping each idea that the evidence supports."""

from collections.abc import Collection, Hashable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from anytable.model.errors import Scale
from anytable.model.landmarks import Landmarks
from anytable.model.predictor import linear_predictor
from anytable.model.ridge import left_out_residuals
from anytable.model.times import DateParts, follow_further, times
from anytable.model.training import scale_for
from anytable.search import ideas
from anytable.search.design import Design, Progress, Term, products_in_batches
from anytable.search.evidence import SETTLED, Problem, Ridge
from anytable.search.ideas import IDEAS, Trial
from anytable.search.survey import Survey
from anytable.search.trend import stop_trend
from helpers.method.features.categories import Category, Codes, Phrases
from helpers.method.features.encoder import Encoder, Step
from helpers.method.features.numeric import Feature, Number
from helpers.method.inputs import Array
from helpers.method.linear import LinearModel
from helpers.method.solver.gram import Gram, centre
from helpers.method.splits import Fold

TRIAL_ROWS = 25_000  # Ideas are tried on a sample of this size. The final fit uses every row.
CLEAR_GAIN = 3.0  # The rise in log evidence that an idea must bring: odds of 20 to 1.
NEGLIGIBLE = 0.02  # A difference between logs: 2% of a prediction.


class Draft(NamedTuple):
    """A search halfway.

    Attributes:
        rows: Shuffled, with any further copies of a record last. The trial has the first of them.
        records: How many different records they hold.
        trial: The best model without combinations.
    """

    rows: pd.DataFrame
    y: Array
    records: int
    steps: list[Step]
    scale: Scale
    trial: Trial


class Outcome(NamedTuple):
    """What a search ends with. ``trial`` is that of its draft.

    ``discounted`` is the label of a row so far above its fit that the fit's total leaves it short.
    """

    scale: Scale
    encoder: Encoder
    column_means: Array
    linear: LinearModel
    trial: Trial
    discounted: Hashable | None

    @property
    def alpha(self) -> float:
        """The typical penalty on the plainest features."""
        plainest = [term.idea == self.trial.terms[0].idea for term in self.trial.terms]
        return float(np.median(self.trial.ridge.penalties[plainest]))


@dataclass
class Search:
    """The whole of `fit_table`'s fitting, which can be repeated on any part of the rows."""

    found: Survey
    skip: Collection[str] = ()
    log: bool | None = None
    alpha: float | None = None
    time: str | None = None
    month: str | None = None  # If the time is a year, any column that holds the month.
    progress: Progress = lambda rows: None

    @property
    def clock(self) -> str | None:
        """The column that holds the time as a number."""
        return f"{self.time} (days)" if self.time in self.found.dates else self.time

    def predict(self, rows: pd.DataFrame, y: Array, records: Array, fold: Fold) -> Array:
        """Search on a fold's fitting rows, and predict its other rows."""
        fit, score = fold
        draft = self.begin(rows.iloc[fit], y[fit], records[fit])
        if draft is None:
            return np.full(len(score), y[fit].mean())
        if draft.records > 0.95 * len(fit):  # So few copies are not worth another solve here.
            draft = draft._replace(
                rows=draft.rows.iloc[: draft.records], y=draft.y[: draft.records]
            )
        when = np.zeros(len(y)) if self.time is None else times(rows, self.time, self.month)
        forecast = bool(when[score].min() > when[fit].max())
        scale, encoder, means, linear, *_ = self.complete(draft, forecast)
        follow_further(encoder.features, self.clock)
        return scale.back(linear_predictor(encoder, means, linear, rows.iloc[score]))

    def begin(self, rows: pd.DataFrame, y: Array, records: Array) -> Draft | None:
        """Do the quick part: choose the scale and the ideas. Return None if nothing varies.

        Each record counts once here, or its copies would pass for proof that there is no noise.
        """
        order = np.random.RandomState(0).permutation(len(y))
        is_copy = pd.Series(records[order]).duplicated().to_numpy()
        order, distinct = order[np.argsort(is_copy, kind="stable")], int(np.sum(~is_copy))
        rows, y, some = rows.iloc[order], y[order], slice(min(distinct, TRIAL_ROWS))
        steps: list[Step] = []
        for name in self.found.dates:
            steps.append(DateParts(name, self.month if name == self.time else None))
            rows = steps[-1](rows)
        design = Design(rows.iloc[some], self.progress)
        plain = design.add("lines", ideas.lines(self.found))
        plain += design.add("levels", ideas.levels(design.rows, self.found))
        plain = plain or design.add("words", ideas.words(None, self.found))
        plain = plain or design.add("ids", [Number(name) for name in self.found.ids])
        if not plain and distinct < len(y):  # The copies are all that there is to learn from.
            return self.begin(rows, y, np.arange(len(y)))
        if not plain or np.ptp(y) == 0:
            return None
        scale, trial = self._best_scale(design, plain, y[some], self._scales(y))
        return Draft(rows, y, distinct, steps, scale, trial)

    def complete(self, draft: Draft, forecast: bool = True) -> Outcome:
        """Do the slow part: add combinations, fit every row, and settle how to ``forecast``."""
        rows, y, _, steps, scale, trial = draft
        if forecast and (hold := stop_trend(trial, self.clock)):
            hold.fit(rows, y)
            steps = [*steps, hold]
        best = trial
        if not {"products", "bumps"} & set(self.skip) and (idea := ideas.combinations(trial)):
            kernel, penalty = idea
            trial.design.aim(trial.y - trial.y.mean())
            terms = trial.terms + trial.design.add("combinations", [kernel])
            joint = self._try(trial.design, trial.y, terms, trial, penalty)
            if joint.ridge.evidence > trial.ridge.evidence + CLEAR_GAIN:
                best = joint
        features, means, weights = self._fit_every_row(draft, best)
        fitted = best.y - best.residuals
        if scale.log and (scatter := self._scatter(best)):
            features = [term.feature for term in scatter.terms] + features
            means = np.append(scatter.design.means(scatter.terms), means)
            weights = np.append(scatter.ridge.weights, weights)
            fitted += scatter.y - scatter.y.mean() - scatter.residuals
        linear = LinearModel(float(scale.forward(y).mean() - means @ weights), weights)
        tried, discounted = y[: len(fitted)], None
        scale = scale.smeared(tried, fitted)
        if scale.log and scale.back(fitted).sum() < 0.95 * tried.sum():
            discounted = rows.index.tolist()[np.argmax(best.residuals)]
        return Outcome(scale, Encoder(features, steps), means, linear, trial, discounted)

    def _ridge(self, problem: Problem, terms: Sequence[Term], start: Array) -> Ridge:
        if self.alpha is not None:
            return problem.solve(np.full(len(terms), self.alpha))
        return problem.tune([term.idea for term in terms], start, self.progress)

    def _try(
        self, design: Design, y: Array, terms: list[Term], before: Trial | None, guess: float = 3.0
    ) -> Trial:
        """Fit some terms, starting from the penalties of an earlier trial, or else a guess."""
        known = dict(zip(before.terms, before.ridge.penalties, strict=True)) if before else {}
        start = [known.get(term, guess) for term in terms]
        design.aim(y - y.mean())
        gram = centre(design.products(terms))
        problem = _problem(gram, [t.feature for t in terms], [len(t.positions) for t in terms])
        return Trial(design, y, terms, self._ridge(problem, terms, np.array(start)))

    def _add(self, name: str, best: Trial) -> Trial:
        """Try one idea, and keep it if the evidence clearly rises."""
        if name.removeprefix("more_") in self.skip:
            return best
        added = best.design.add(name, IDEAS[name](best, self.found))
        if not (added := [term for term in added if term not in best.terms]):
            return best
        kept = best.terms
        if name == "more_levels":  # These replace the same columns' fewer levels.
            lifted = {term.feature.name for term in added}
            kept = [t for t in kept if t.idea != "levels" or t.feature.name not in lifted]
        trial = self._try(best.design, best.y, kept + added, best)
        needed = best.ridge.evidence + CLEAR_GAIN + SETTLED * len(best.y)
        return trial if trial.ridge.evidence > needed else best

    def _climb(self, best: Trial) -> Trial:
        """Try each idea in turn, and once more if the noise that may have hidden it has halved."""
        noise = {}
        for name in IDEAS:
            noise[name] = best.residuals.var()
            best = self._add(name, best)
        for name in IDEAS:
            if best.residuals.var() < noise[name] / 2:
                best = self._add(name, best)
        # A number that proved to be a label, or may count orders, must earn its line.
        labels = [term.feature.name for term in best.terms if term.idea == "codes"]
        for name in labels + self.found.rising:
            kept = [t for t in best.terms if t.feature.name != name or isinstance(t.feature, Codes)]
            if 0 < len(kept) < len(best.terms):
                trial = self._try(best.design, best.y, kept, best)
                if trial.ridge.evidence > best.ridge.evidence - CLEAR_GAIN:
                    best = trial
        return best

    def _scales(self, y: Array) -> list[Scale]:
        """Return the scales to try, the plainest first."""
        if self.log is not None or y.min() < 0:
            return [scale_for(y, bool(self.log))]
        log = scale_for(y, True)
        scales = [scale_for(y, False), replace(log, lift=float(y.mean()))]
        if np.mean(y == 0) < 0.01:  # A pure log would set the zeros far apart from the rest.
            scales.append(log)
        return scales

    def _best_scale(
        self, design: Design, plain: list[Term], y: Array, scales: list[Scale]
    ) -> tuple[Scale, Trial]:
        """Climb on the more promising of the first two scales, then see if another does better."""
        starts = {scale: self._try(design, scale.forward(y), plain, None) for scale in scales[:2]}
        first = max(starts, key=lambda scale: _evidence(scale, starts[scale]))
        chosen, best = first, self._climb(starts[first])
        if len(scales) == 1:
            return chosen, best
        leverage = _leverage(best)  # It depends on X, and hardly at all on the scale.
        squares = _left_out_squares(chosen, best, leverage)
        for scale in scales:
            if scale == first:
                continue
            rival = self._try(design, scale.forward(y), best.terms, best)
            theirs = _left_out_squares(scale, rival, leverage)
            gain = squares - theirs
            standard_error = gain.std() / np.sqrt(len(gain))
            likelier = _evidence(scale, rival) > _evidence(chosen, best)
            if gain.mean() > (-1 if likelier else 2) * standard_error:  # Evidence breaks a tie.
                chosen, best, squares = scale, rival, theirs
        if chosen != first and len(y) < 1000:  # Some ideas may only have made up for the scale.
            best = self._climb(self._try(design, best.y, plain, None))
        return chosen, best

    def _scatter(self, trial: Trial) -> Trial | None:
        """Fit how far the mean of a logged target lies above its typical value, if rows differ.

        That gap is the mean of exp(e) - 1 - e over the residuals e, or about half their variance.
        """
        e, n = trial.residuals, len(trial.y)
        gaps = np.minimum(np.expm1(e) - e, e**2 / 2)
        gaps = np.minimum(gaps, min(2, np.sort(gaps)[-min(n, 5 + n // 200)]))  # No few rows decide.
        if gaps.std() < 2 * NEGLIGIBLE:  # Most of their spread is chance, which no feature fits.
            return None
        design = Design(trial.design.rows, self.progress)
        if not (terms := design.add("scatter", ideas.scatter(trial, self.found))):
            return None
        scatter = self._try(design, gaps, terms, None)
        matters = (gaps - scatter.residuals).std() > NEGLIGIBLE
        return scatter if matters and scatter.gain > CLEAR_GAIN else None

    def _fit_every_row(self, draft: Draft, trial: Trial) -> tuple[list[Feature], Array, Array]:
        """Return the features, their columns' means and their weights, given a trial on a part."""
        rows, y, tried = draft.rows, draft.scale.forward(draft.y), len(trial.y)
        features, y = [term.feature for term in trial.terms], y - y.mean()
        if tried == len(y):
            self.progress(tried)
            return features, trial.design.means(trial.terms), trial.ridge.weights
        if tried == draft.records:  # Only copies are left.
            self.progress(tried)
            sums = products_in_batches(features, rows.iloc[tried:], y[tried:], self.progress)
            trial.design.aim(y[:tried])
            sums += trial.design.products(trial.terms)
        else:
            features = [_refitted(feature, rows) for feature in features]
            sums = products_in_batches(features, rows, y, self.progress)
        sums *= draft.records / len(y)  # Copies add no certainty.
        gram = centre(sums)
        widths = [feature.transform(rows.iloc[:1]).shape[1] for feature in features]
        problem, penalties = _problem(gram, features, widths), trial.ridge.penalties
        if tried == draft.records:
            return features, gram.x_means, problem.solve(penalties).weights
        return features, gram.x_means, self._ridge(problem, trial.terms, penalties).weights


def _problem(gram: Gram, features: Sequence[Feature], widths: Sequence[int]) -> Problem:
    kernel, last = None, features[-1]
    if isinstance(last, Landmarks):  # A little on the diagonal keeps near twins apart.
        kernel = last.kernel(last.centres).astype(float)
        kernel.flat[:: len(kernel) + 1] += 1e-4
    return Problem(gram, widths, kernel)


def _refitted(feature: Feature, rows: pd.DataFrame) -> Feature:
    """Return a feature that also knows the levels and extremes that a sample lacked."""
    if isinstance(feature, Phrases | Landmarks):  # A sample is enough for these.
        return feature
    feature = copy(feature)
    if type(feature) is Category:
        feature.max_levels = min(2 * feature.max_levels, ideas.MANY_LEVELS)
    feature.fit(rows)
    return feature


def _evidence(scale: Scale, trial: Trial) -> float:
    """Return the evidence for the target itself, which is comparable between scales.

    A log shrinks each target's neighbourhood by the target's size, and must win clearly.
    """
    shrinkage = trial.y.mean() * (len(trial.y) - 1)
    return trial.ridge.evidence - (shrinkage + CLEAR_GAIN if scale.log else 0)


def _leverage(trial: Trial) -> Array:
    """Return the leverages of the first 3,000 rows."""
    rotated = trial.design.times(trial.terms, trial.ridge.inverse_factor.T, slice(3000))
    return 1 / len(trial.y) + np.einsum("ij,ij->i", rotated, rotated).astype(float)


def _left_out_squares(scale: Scale, trial: Trial, leverage: Array) -> Array:
    """Return the squared leave-one-out misses of the first rows, in the target's own units."""
    some = slice(len(leverage))
    y = scale.back(trial.y[some])
    left_out = trial.y[some] - left_out_residuals(trial.residuals[some], leverage)
    return (y - scale.smeared(y, left_out).back(left_out)) ** 2
