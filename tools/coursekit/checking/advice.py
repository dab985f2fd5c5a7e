"""What to say about slips that can happen in any exercise.

Each message states what was seen. Anything said about the code is offered as a thing to look for.
"""

import re
import traceback
from typing import Any

import numpy as np

from coursekit.checking.answers import numbers_in, same

UNFILLED = "Replace the `...` after `return`, and run the cell again."
UNSCORED = "Your code ran, but its result could not be scored. Is it what the task asks for?"
NO_RETURN = (
    "Your function gave back None. Computing or printing a value is not enough: end with `return` "
    "and the value, and see that every case reaches it. A method that works in place, such as "
    "`.sort()`, also gives None."
)
CHANGED_INPUT = (
    "Your function changed the data that was passed to it, so running a cell twice could give "
    "two different results. Build a new object, or work on a `.copy()`."
)
IGNORED_INPUT = (
    "Your function gave the same result for each of the inputs that were tried, though the right "
    "results differ. Check that it uses each of its own arguments."
)
TOO_SLOW = (
    "Your function was still running after {:.0f} seconds, so it was stopped. Look for a loop that "
    "never ends, or one that goes row by row where a whole-array operation would do."
)
OUTSIDE = "Your code reads `{}`, which is not an argument. The check uses other data too."
NOT_A_NUMBER = (
    "Your result holds NaN where a value was expected. It often comes from a gap in the input "
    "(`fillna` returns a filled copy), or from a step with no answer: 0 / 0, the mean of nothing, "
    "the log or root of a negative number, unreadable text or a label with no match."
)
INFINITE = (
    "Your result holds infinity where it should not. That comes from dividing by zero, from the "
    "log of zero, or from a number too large to store, such as `np.exp(1000)`."
)
ROUNDED = "In this case you have the right result, rounded. Return it unrounded."
REORDERED = "In this case your result holds the right numbers, but in another order."
CLOSE = "In this case you are within 1% of the right result, but not on it. Check each step."
NOT_IT = "That is not it. Check your working, or open a hint."
DIFFERENT = "The result differs. Trace this case, or open a hint."

# What the errors that beginners meet most often are trying to say. The first match counts. Each
# text must hold however the error was raised, and the tests raise each in its ordinary ways.
TRANSLATIONS = {
    "not found in axis": "pandas looked for a label that is not there. `drop` looks among the row "
    "labels, unless it is given `columns=`.",
    "None of .* are in the .columns": "The table has no columns with those names. Square brackets "
    "look for columns, and `.iloc` picks rows by position.",
    "^KeyError": "It asked for a column, label or key that is not there. Compare that with the "
    "names in the input, which need not be those in the lesson.",
    "NoneType": "Something in that line is None. That is what a function with no `return` gives, "
    "and so does a method that works in place, such as `.sort()` or `.append()`.",
    "truth value of": "An array or a table was used where a single True or False is needed, as by "
    "`if`, `and`, `or`, `min` and `max`. For a whole array there are `np.minimum`, `np.maximum` "
    "and masks: `&` joins bracketed masks, `~` flips one, and `.any()` asks if one has a True.",
    "bitwise_xor|for \\^|perform 'r?xor": "In Python a power is written `**`, not `^`.",
    "bitwise_(and|or)|for [&|]|perform 'r?(and|or)_": "`&` and `|` join masks, and were given "
    "something else. If they stand between comparisons, put each of those in its own brackets.",
    "multiply sequence": "A list, a tuple or text was multiplied, and none of those does that "
    "element by element. An array of numbers does.",
    "(instances of|operand type.*:) .*'list'|concatenate list": "A plain list does no arithmetic "
    "or comparison element by element. `np.array` makes an array of it, which does.",
    "(only integer scalar|as an integer).* in a?(max|min) ": "The second argument of `np.max` and "
    "`np.min` is an axis. `np.maximum` and `np.minimum` compare two arrays.",
    "only integer|as an integer|single integer|indices must be (of )?integer": "A whole number was "
    "expected, such as a size, a position or an axis, and something else was given.",
    "core dimension|broadcast|must be square|not aligned|concatenation axis|shape mismatch": "The "
    "shapes do not fit together. Print the `.shape` of each array in that line.",
    "^IndexError.*(out.of.bounds|out of range)": "It asked for a position that is not there. "
    "Positions count from 0, so the last is one less than the length.",
    "argument is empty|empty sequence|zero-size array": "It asked for the lowest or highest of "
    "nothing. Look at how this input leaves that collection empty.",
    "Cannot cast ufunc .*float.* to .*int": "An array of whole numbers cannot be updated in place "
    "with decimals. Start from floats, such as `np.zeros` gives.",
    "Expected (a 2-dim|2D array)|array with dim": "scikit-learn takes a table with two dimensions, "
    "rows and columns, even for one row or one feature. Print the `.shape` of what it was given.",
    "^UnboundLocalError": "That name has no value yet: no line that sets it has run in this call.",
    "inhomogeneous": "Things of different sizes were put where one array was expected. Print each.",
    "string dtype|string to float|dtype=str|dtype 'str'|concatenate str|convert .* to numeric|"
    "operand type.*'str'|ufunc 'add' .*<U|'r?add' not supported for dtype": "Text met a number, "
    "or a calculation. If you meant to join them, `.astype(str)` or `str` makes text of numbers. "
    'If you meant to calculate, `select_dtypes("number")` leaves out the text columns of a table.',
    "expected a (positive|nonnegative) input": "The log or root of a number was asked for, and it "
    "has none. Print that number: is it negative, or zero?",
    "SVD did not converge|Input .*contains (NaN|infinity)": "The numbers hold NaN or infinity. "
    "Those come from a gap that was not filled, or from a step with no answer, such as a division "
    "by zero, or the log of zero or of a negative number.",
    "Singular matrix": "The matrix has no inverse: one of its columns is all zeros, or can be made "
    "from the others. Print it. If it is meant to be so, `np.linalg.lstsq` copes.",
    "'numpy.ndarray' object has no attribute": "This is a NumPy array, and it has nothing of that "
    "name. Check the spelling, and remember that arrays lack many methods of Series and lists.",
    "'ellipsis'": "A `...` was used as a value. It marks a place that is still to be filled in.",
    "is not defined": "Check the spelling, use the function's own arguments, and make sure that "
    "the cell which imports or defines that name has been run.",
    "not in list": "A list was asked for a value that it does not hold.",
    "maximum recursion depth": "A function kept calling itself, directly or through another.",
    "Last step of Pipeline": "A pipeline's last step must be one model, and this one is not. "
    "`make_pipeline` takes its steps one after another, and not in a list.",
    "y_pred has 1\\.": "A score needs a prediction for each row. `np.full` repeats one guess.",
}


def on_error(error: BaseException) -> str:
    inside = "".join(f" in {frame.name} " for frame in traceback.extract_tb(error.__traceback__))
    seen = f"{type(error).__name__}: {error}{inside}"
    advice = [text for key, text in TRANSLATIONS.items() if re.search(key, seen)]
    return " ".join(["Your code stopped with an error.", *advice[:1]])


def on_values(got: Any, expected: Any) -> str:
    """Describe a wrong result of the right shape, if there is anything to say beyond that."""
    mine, right = numbers_in(got), numbers_in(expected)
    if np.isnan(mine).sum() > np.isnan(right).sum():
        return NOT_A_NUMBER
    if np.isinf(mine).sum() > np.isinf(right).sum():
        return INFINITE
    if _reordered(mine, right):
        return REORDERED
    if not same(got, expected, 0.01) or mine.shape != right.shape:
        return ""
    rounded = any(same(np.sort(mine), np.sort(right.round(n)), 1e-12) for n in range(7))
    return ROUNDED if rounded else CLOSE


def _reordered(mine: np.ndarray, right: np.ndarray) -> bool:
    """Tell whether only the order differs. Among zeros and ones, that happens by chance."""
    if len(mine) != len(right) or np.isin(right, [0, 1]).all() or same(mine, right, 1e-7):
        return False
    return same(np.sort(mine), np.sort(right), 1e-7)
