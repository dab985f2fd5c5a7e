"""Right answers that differ from ours, gathered from every module here.

`ANSWERS` holds a differently written answer to each exercise. `STILL_RIGHT` lists the lines that
`mutants` may put into a solution without making it wrong.
"""

import importlib
import pkgutil

OTHER_ANSWERS, STILL_RIGHT = {}, {}
for found in pkgutil.iter_modules(__path__):
    module = importlib.import_module(f"{__name__}.{found.name}")
    OTHER_ANSWERS |= getattr(module, "ANSWERS", {})
    STILL_RIGHT |= getattr(module, "STILL_RIGHT", {})
