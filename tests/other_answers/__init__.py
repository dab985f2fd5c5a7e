"""A differently written right answer to each exercise, from every module's `ANSWERS`."""

import importlib
import pkgutil

OTHER_ANSWERS = {
    name: answer
    for module in pkgutil.iter_modules(__path__)
    for name, answer in importlib.import_module(f"{__name__}.{module.name}").ANSWERS.items()
}
