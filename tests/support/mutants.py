"""Small changes to a solution, of the kinds that learners make.

To read the feedback that each gets, run `python -m tests.support.mutants 07`, for lesson 07.
"""

import ast
import copy
import inspect
import sys
from collections import defaultdict

from coursekit.checking.judging import judge
from coursekit.checking.records import exercises
from coursekit.source import plain_source

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
NEAR_NAMES = {
    "mean": ["sum", "median"],
    "median": ["mean"],
    "sum": ["mean"],
    "std": ["var"],
    "min": ["max"],
    "max": ["min"],
    "minimum": ["maximum"],
    "maximum": ["minimum"],
    "argmin": ["argmax"],
    "argmax": ["argmin"],
    "log1p": ["log"],
    "expm1": ["exp"],
    "ones": ["zeros"],
    "isna": ["notna"],
}


def edited(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def changes(node, arguments):
    """Yield what might be written in place of one node. `arguments` holds the first case."""
    if isinstance(node, ast.BinOp | ast.AugAssign):
        yield from (edited(node, op=op()) for op in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
        if isinstance(node.op, ast.Sub | ast.Div | ast.MatMult):
            yield edited(node, left=node.right, right=node.left)
    if isinstance(node, ast.Compare):
        for op in OPERATORS.get(type(node.ops[0]), []):
            yield edited(node, ops=[op(), *node.ops[1:]])
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Call):
        method = isinstance(node.func, ast.Attribute)
        if method and ast.unparse(node.func.value) not in ("np", "pd", "np.linalg", "np.random"):
            yield node.func.value
        else:
            yield from node.args[:1]
        if len(node.args) > 1:
            yield edited(node, args=[node.args[1], node.args[0], *node.args[2:]])
        for keyword in node.keywords:
            yield edited(node, keywords=[k for k in node.keywords if k is not keyword])
    if isinstance(node, ast.Attribute):
        yield from (edited(node, attr=name) for name in NEAR_NAMES.get(node.attr, []))
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) > 1:
        yield edited(node, elts=node.elts[::-1])
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield ast.Constant(node.value + 1)
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in arguments:
        value = arguments[node.id]
        if type(value) in (int, float, str):
            yield ast.Constant(value)
        for name, other in arguments.items():
            if name != node.id and type(other) is type(value):
                yield ast.Name(name, ast.Load())


def variants(node, arguments):
    """Yield copies of a tree, each with one change."""
    yield from changes(node, arguments)
    for field, child in ast.iter_fields(node):
        if isinstance(child, ast.AST):
            yield from (edited(node, **{field: new}) for new in variants(child, arguments))
        elif isinstance(child, list):
            for i, item in enumerate(child):
                for new in variants(item, arguments) if isinstance(item, ast.AST) else []:
                    yield edited(node, **{field: [*child[:i], new, *child[i + 1 :]]})


def mutants(exercise):
    """Return the mutants of an exercise's solution, each under its changed line."""
    solution = exercise.solution
    tree = ast.parse(plain_source(solution))
    case = exercise.loaded_cases[0] if exercise.cases else ()
    arguments = dict(zip(inspect.signature(solution).parameters, case, strict=False))
    lines, found = ast.unparse(tree).splitlines(), {}
    for code in map(ast.unparse, variants(tree, arguments)):
        changed = [new for new, old in zip(code.splitlines(), lines, strict=True) if new != old]
        if changed:
            names = dict(solution.__globals__)
            exec(code, names)
            found[changed[0].strip()] = names[solution.__name__]
    return found


if __name__ == "__main__":
    for name, exercise in exercises("".join(sys.argv[1:])).items():
        by_feedback = defaultdict(list)
        for line, mutant in mutants(exercise).items():
            verdict = judge(exercise, mutant() if exercise.is_question else mutant)
            by_feedback[f"{name} [{verdict.status}] {verdict.message}"].append(line)
        for feedback, lines in sorted(by_feedback.items()):
            print(feedback, *lines, sep="\n    ")
