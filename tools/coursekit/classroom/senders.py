"""Tell who sent a file, from the part of its path that a learning platform wrote.

A name anywhere else proves nothing: "hw3 (worked with Sam Hall).ipynb" is not Sam's.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from coursekit.classroom.key import Student
from coursekit.classroom.people import words_of

CANVAS = re.compile(r"([^_ ]*)_(?:LATE_|late_)?(\d+)_\d{3,}_")
MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_")
BLACKBOARD = re.compile(r"(.+?)_attempt_\d{4}-")


class Sender(NamedTuple):
    """The account that a file came from, if that is known, and the students who may hold it."""

    account: str = ""
    folders: Sequence[str] = ()


class Senders:
    """A class, by each name and id that a platform may put in a path."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.handouts = {student.folder for student in students}
        self.names: dict[str, list[str]] = defaultdict(list)
        self.logins: dict[str, list[str]] = defaultdict(list)
        self.canvas_ids: dict[str, list[str]] = {}
        for student in students:
            person, words = student.person, words_of(student.person.name)
            for name in {"".join(words[i:] + words[:i]) for i in range(len(words))}:
                self.names[name].append(student.folder)
            logins = {person.id, person.email, person.email.partition("@")[0], *person.ids.values()}
            for login in {login.casefold() for login in logins if login}:
                self.logins[login].append(student.folder)
            if "SIS User ID" in person.row and "ID" in person.row:
                self.canvas_ids[person.row["ID"]] = [student.folder]

    def of(self, path: str) -> Sender:
        """Return the sender that a path names first: a platform's part comes before a student's."""
        *folders, file = path.split("/")
        for part in [*folders, file]:
            if found := MOODLE.match(part):
                return Sender(found[0], self._named(found[1]))
            if found := BLACKBOARD.match(part):
                pieces = (
                    found[1].casefold().split("_")
                )  # The title and the login may both hold "_".
                logins = ("_".join(pieces[i:]) for i in range(1, len(pieces)))
                return Sender(found[1], next(filter(None, map(self.logins.get, logins)), []))
            if found := CANVAS.match(part):
                known = self.canvas_ids.get(found[2]) or self._named(found[1])
                return Sender(f"{found[1]}_{found[2]}", known)
        # A folder for each student will do too, but not the one that the handout came in.
        own = (part for part in folders if part not in self.handouts and self._named(part))
        return next((Sender(part, self._named(part)) for part in own), Sender())

    def _named(self, name: str) -> list[str]:
        return self.names.get("".join(words_of(name)), [])
