"""Ask once: every open question in one error, with answers that were tried and work.

A reader stops at its first `Question`. So we answer it on trial and read again, until the source
is read. The questions met on the way are all that there are.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar
from zipfile import BadZipFile
from zlib import error as ZlibError

from python_calamine import CalamineError

from nichelib.errors import NichelibError
from nichelib.ratings.reading.options import Options, in_python, typed

T = TypeVar("T")
#: What the libraries raise on a damaged file.
DAMAGED = (
    *(OSError, EOFError, ValueError, LookupError, RuntimeError, OverflowError, MemoryError),
    *(BadZipFile, ZlibError, CalamineError),
)
MOST_TRIALS = 400  #: readings on trial. Only a source that no option can mend needs that many.


class Answer(NamedTuple):
    """Options that settle a question, after the words that say when to give them."""

    when: str
    options: dict[str, Any]


SKIP = Answer("Mend it, or leave such rows out with", {"skip_bad_rows": True})


class Question(NichelibError):
    """What is unclear in a source, and the answers to it. The likeliest comes first."""

    def __init__(self, text: str, *answers: Answer) -> None:
        super().__init__(text)
        self.answers = answers


class Log:
    """What one reading found: its notes, and the questions that `skip_bad_rows` answered."""

    def __init__(self, options: Options) -> None:
        self.skips = options.skip_bad_rows
        self.notes: list[str] = []
        self.skipped: list[Question] = []

    def bad_rows(self, question: Question, note: str) -> None:
        """Ask about some rows or, if the caller said so, count them as left out."""
        if not self.skips:
            raise question
        self.notes.append(note)
        self.skipped.append(question)


class Path(NamedTuple):
    """A way to read a source: each question with the options that it arose under."""

    asked: list[tuple[Question, Options]]
    options: Options
    skipped: list[Question]


class Trials:
    """Reads one source under the options that its questions suggest."""

    def __init__(self, read: Callable[[Options, Log], object]) -> None:
        self.read = read
        self.paths: dict[str, Path | None] = {}
        self.dead_ends: list[NichelibError] = []

    def path(self, options: Options) -> Path | None:
        """The path that takes the first answer that works, each time. None if there is none."""
        key = repr(options)
        if key not in self.paths:
            self.paths[key] = None  # so an answer that changes nothing leads nowhere
            if len(self.paths) <= MOST_TRIALS:
                self.paths[key] = self.follow(options)
        return self.paths[key]

    def follow(self, options: Options) -> Path | None:
        log = Log(options)
        try:
            self.read(options, log)
        except Question as question:
            for answer in question.answers:
                if rest := self.path(replace(options, **answer.options)):
                    return rest._replace(asked=[(question, options), *rest.asked])
            self.dead_ends.append(question)
            return None
        except NichelibError as error:
            self.dead_ends.append(error)
            return None
        return Path([], options, log.skipped)

    def line(self, question: Question, options: Options, usual: Options) -> str:
        """A question, with each answer that works and any option that it needs beyond `usual`."""
        sentences = [str(question)]
        for answer in question.answers:
            if path := self.path(replace(options, **answer.options)):
                needed = path.options.given().items()
                more = {key: value for key, value in needed if value != getattr(usual, key)}
                sentences.append(f"{answer.when} {typed(answer.options | more)}.")
        return " ".join(sentences)


def asking_once(
    read: Callable[[Options, Log], T], options: Options, about: Callable[[Options], str]
) -> T:
    """What `read` gives, or else one error with all of its questions, and `about` the source."""
    try:
        return read(options, Log(options))
    except Question as question:
        first = question
    trials = Trials(read)
    if (path := trials.path(options)) is None:
        reasons = dict.fromkeys([str(first), *map(str, trials.dead_ends[:1])])
        raise NichelibError(
            "\n".join([" No option mends that: ".join(reasons), about(options)]).strip()
        )

    asked = {str(question): (question, under) for question, under in path.asked}
    if not options.skip_bad_rows:
        asked = {str(question): (question, path.options) for question in path.skipped} | asked
    order = dict.fromkeys([*(str(question) for question, _ in path.asked), *asked])
    lines = [trials.line(*asked[text], path.options) for text in order]
    added = {
        key: value for key, value in path.options.given().items() if value != getattr(options, key)
    }
    lines += [about(path.options), f"If each first answer is right, add: {typed(added)}"]
    raise NichelibError("\n".join(filter(None, lines)))


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Whatever goes wrong in reading becomes one error that names the source."""
    try:
        yield
    except DAMAGED as error:
        kind, cause = NichelibError, getattr(error, "strerror", None) or error
        message = f"cannot read it ({cause})."
        if isinstance(error, NichelibError):
            message = str(error)
            kind = NichelibError if isinstance(error, Question) else type(error)
        elif isinstance(error, UnicodeError):
            message = f"cannot decode it ({error}). Save it as UTF-8, or name its --encoding."
        blamed = kind(f"{name}: {message}")
        if arguments := in_python(message):  # A traceback shows the note; the command does not.
            blamed.add_note(f"In nichelib.load, {arguments}")
        raise blamed from None
