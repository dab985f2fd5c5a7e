"""A class that has been given the homework from the manual."""

import csv
import io
import json
import re
import zipfile

import pandas as pd
from bs4 import BeautifulSoup

from coursekit.classroom.assigning import assign
from coursekit.classroom.grading import grade
from coursekit.classroom.homework import load_homework
from tests.support import ROOT
from tests.support.students import save, solutions, work

MANUAL = (ROOT / "docs/own-homework.md").read_text(encoding="utf-8")
EXAMPLE, _, HIDDEN_TARGETS = re.findall(r"(?s)```python\n(.*?)```", MANUAL)
SLOPE = "bread-slope"


class Week:
    """A homework that has been handed to students a and b."""

    def __init__(self, folder, code=EXAMPLE, names="ab"):
        self.file, self.roster = folder / "bakery.py", folder / "roster.csv"
        self.out, self.inbox = folder / "week", folder / "inbox"
        self.file.write_text(code, encoding="utf-8")
        self.assign(pd.DataFrame({"Name": list(names)}))
        self.homework = load_homework(self.file)
        self.right = solutions(self.homework)

    def assign(self, roster):
        roster.to_csv(self.roster, index=False)
        return "\n".join(assign(self.file, self.roster, self.out))

    def work(self, student, answers=None, **options):
        return work(self.out / "handouts" / student, answers or self.right, **options)

    def hand_in(self, student, answers=None, **options):
        save(self.work(student, answers, **options), self.inbox / f"{student}.ipynb")

    def grade(self, *places):
        return "\n".join(grade(self.out, places or [self.inbox]))

    def sheet(self):
        path = self.out / "grades.csv"
        sep = ";" if b"student;" in path.read_bytes() else ","
        return pd.read_csv(path, sep=sep, dtype=str, keep_default_na=False)

    def type_in(self, cells, name="grades.csv"):
        """Change the first student's cells in the gradebook, or in a copy of it."""
        path = self.out / name
        copy = path.suffix == ".xlsx"
        sheet = (
            pd.read_excel(path, dtype=object, engine="openpyxl")
            if copy and path.exists()
            else self.sheet()
        )
        sheet.loc[0, list(cells)] = list(cells.values())
        (sheet.to_excel if copy else sheet.to_csv)(path, index=False)

    def uploaded(self):
        with (self.out / "upload.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    def column(self, name):
        return self.sheet()[name].tolist()

    def page(self, name):
        return BeautifulSoup((self.out / name).read_bytes(), "html.parser")

    def files(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, json.dumps(data) if isinstance(data, dict) else data)
    return content.getvalue()


def recorded(notebook):
    return next(cell for cell in notebook["cells"] if "handout.record(" in cell["source"])
