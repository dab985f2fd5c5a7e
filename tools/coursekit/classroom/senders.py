"""Tell who sent a file, from the part of its path that a learning platform wrote.

A name anywhere else proves nothing: "hw3 (worked with Sam Hall).ipynb" is not Sam's.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from coursekit.classroom.key import Student
from coursekit.classroom.people import words_of

CANVAS = re.compile(r"([^_ ]*)_(?:LATE_|late_)?(\d+)_(\d{3,20})_")
MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_")
BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}-[\d-]{,20})")


class Sender(NamedTuple):
    """What a file's path says of where it came from.

    Attributes:
        account: The platform's account or the folder, if that is known.
        folders: The students who may hold that account.
        sent: A number that is higher for the account's later uploads, if the platform gives one.
    """

    account: str = ""
    folders: Sequence[str] = ()
    sent: int = 0


class Senders:
    """A class, by each name and id that a platform may put in a path."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.handouts = {student.folder for student in students}
        self.names: dict[str, list[str]] = defaultdict(list)
        self.logins: dict[str, list[str]] = defaultdict(list)
        self.canvas_ids = {student.person.canvas_id: [student.folder] for student in students}
        for student in students:
            person, words = student.person, words_of(student.person.name)
            for name in {"".join(words[i:] + words[:i]) for i in range(len(words))}:
                self.names[name].append(student.folder)
            logins = {person.id, person.email, person.email.partition("@")[0], *person.ids.values()}
            for login in {login.casefold() for login in logins if login}:
                self.logins[login].append(student.folder)

    def of(self, path: str) -> Sender:
        """Return the sender that a path names first: a platform's part comes before a student's."""
        parts = path.split("/")
        for part in parts:
            if found := MOODLE.match(part):
                return Sender(found[0], self._named(found[1]))
            if found := BLACKBOARD.match(part):
                pieces = found[1].casefold().split("_")  # The title and login may both hold "_".
                logins = ("_".join(pieces[i:]) for i in range(1, len(pieces)))
                known = next(filter(None, map(self.logins.get, logins)), [])
                return Sender(found[1], known, int(found[2].replace("-", "")))
            # A student's own "hw_3_2027_final.ipynb" has this form too, but names nobody.
            found = CANVAS.match(part)
            if found and (known := self.canvas_ids.get(found[2]) or self._named(found[1])):
                return Sender(f"{found[1]}_{found[2]}", known, int(found[3]))
        # A folder for each student will do too, but not the one that the handout came in.
        own = (part for part in parts[:-1] if part not in self.handouts and self._named(part))
        return next((Sender(part, self._named(part)) for part in own), Sender())

    def _named(self, name: str) -> list[str]:
        return self.names.get("".join(words_of(name)), [])
