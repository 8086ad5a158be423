"""MALLET's output files: doc-topics, topic-word-weights, word-topic-counts and topic-keys."""

import math
import re
import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from topiclattice.analysis.context import check_size
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.cells import tidy
from topiclattice.loader.formats.files import File, shown
from topiclattice.loader.formats.tables import Row, is_blank, read_sheets
from topiclattice.loader.models.assembly import Parts, distributions
from topiclattice.loader.models.matrices import Axis, Matrix, counts_up, is_number, without_point

Entry = tuple[str, Iterable[int], Iterable[float]]  # a document or term, its topics, and their weights


def read_mallet(file: File, parts: Parts) -> bool:
    """Add the file to `parts` if it is one of MALLET's, which have no header to tell them by."""
    start = [cells for _, cells in islice(_rows(file), 20)]
    if not start:
        return False
    first, second = start[0], start[:2][-1]
    if len(first) == 6 and _is_spaced(file) and file.head.startswith("#doc source pos typeindex"):
        raise TopicLatticeError(
            f"{file.name} is a sampling state; give MALLET's --output-doc-topics file instead."
        )
    counted = all(_spells(cells[0], at) for at, cells in enumerate(start))
    if counted and len(first) > 2 and all(re.fullmatch(r"\d+:\d+", cell) for cell in first[2:]):
        parts.matrices.append(_matrix(file, "word-topic-counts", "terms", _word_topic_counts))
    elif counted and len(first) == len(second) == 3 and is_number(second[1].strip()) and _is_phrase(first[2]):
        parts.top_terms = _matrix(file, "topic-keys", "terms", _topic_keys)
    elif max(map(len, start)) == 3 and not counted and _spells(second[0], 0) and _are_terms(start):
        parts.matrices.append(_matrix(file, "topic-word-weights", "terms", _topic_word_weight))
    elif counted and max(map(len, start)) > 3 and all(map(_is_document, start)):
        parts.matrices.append(_doc_topics(file))
    else:
        return False
    parts.source = "mallet"
    return True


def _is_spaced(file: File) -> bool:
    """Word-topic-counts, and the doc-topics of older versions, have spaces where the others have tabs."""
    return file.is_text and bool(re.match(r"(#.*\n\s*)*0 \S+ \d[^\t\n]*$", file.head, re.MULTILINE))


def _rows(file: File) -> Iterator[Row]:
    """The rows from the one numbered 0 on, also from a spreadsheet. None where they have a real header."""
    if _is_spaced(file):
        rows: Iterable[Row] = enumerate((line.split() for line in file.lines()), 1)
    else:
        rows = next(iter(read_sheets(file).values()), [])
    begun = False
    for line, cells in rows:
        if is_blank(cells):
            continue
        while not cells[-1].strip():
            cells.pop()
        begun = begun or _spells(cells[0], 0)
        if begun:
            yield line, cells
        elif not (
            cells[0].startswith(("#doc", "# ")) or (len(cells) <= 2 and cells[0] and not is_number(cells[0]))
        ):
            return


def _number(text: str) -> float:
    """Raises ValueError for all but a finite number. MALLET writes some in the computer's locale."""
    value = float((text if text.isascii() else unicodedata.normalize("NFKC", text)).replace(",", "."))
    if not math.isfinite(value):
        raise ValueError
    return value


def _topic(text: str) -> int:
    if not (value := _number(text)).is_integer():
        raise ValueError
    return int(value)


def _spells(cell: str, number: int) -> bool:
    return bool(re.fullmatch(rf"{number}([.,]0+)?", unicodedata.normalize("NFKC", cell).strip()))


def _is_phrase(cell: str) -> bool:
    return len(cell.split()) > 1 and not is_number(cell.strip())


def _are_terms(rows: list[list[str]]) -> bool:
    return any(len(cells) == 3 and not is_number(cells[1].strip()) for cells in rows)


def _is_document(cells: list[str]) -> bool:
    """Tells doc-topics from a plain table with numbered rows, in which the second cell is a weight."""
    if len(cells) < 2 or not is_number(cells[1].strip()) or cells[0] == cells[1]:
        return True
    try:
        name, *rest = map(_number, cells[1:])
    except ValueError:
        return False
    return not 0 < name < 1 and min(abs(sum(rest) - 1), abs(sum(rest[1::2]) - 1)) < 0.01


def _matrix(file: File, form: str, axis: Axis, parse: Callable[[list[str]], Iterable[Entry]]) -> Matrix:
    labels: dict[str, int] = {}
    rows, topics, weights = array("i"), array("i"), array("d")
    for line, cells in _rows(file):
        try:
            for label, its_topics, its_weights in parse(cells):
                topics.extend(its_topics)
                weights.extend(its_weights)
                if len(topics) != len(weights):
                    raise ValueError
                rows.extend([labels.setdefault(label, len(labels))] * (len(topics) - len(rows)))
        except (ValueError, IndexError, OverflowError):
            raise TopicLatticeError(
                f"{file.name}, line {line}: {shown(' '.join(cells))} is not a line of MALLET's {form}; "
                "write the file again."
            ) from None
    if not topics or np.min(topics) < 0 or np.max(topics) >= 100_000:
        raise TopicLatticeError(
            f"{file.name} lacks topic numbers from 0 to 99,999; write MALLET's {form} again."
        )
    shape = len(labels), int(np.max(topics)) + 1
    check_size(*shape)
    values = np.zeros(shape)
    np.add.at(values, (np.asarray(rows), np.asarray(topics)), np.asarray(weights))
    return Matrix(
        file.name,
        distributions(values.T).T if axis == "terms" else values,
        list(labels),
        None,
        axis,
        "topics",
    )


def _doc_topics(file: File) -> Matrix:
    """Rows are dense, or pairs of topic and share; the header is the same for both."""

    # In pairs every other cell is a whole number, and the topics of one document differ.
    pairs = all(_has_pairs(cells[2:]) for _, cells in _rows(file))
    names: list[str] = []
    widths = set()

    def parse(row: list[str]) -> Iterator[Entry]:
        _, name, *cells = row
        names.append(tidy(name))
        widths.add(len(cells))
        if pairs:
            yield str(len(names)), map(_topic, cells[::2]), map(_number, cells[1::2])
        elif len(widths) > 1 or max(shares := list(map(_number, cells))) > 1.001:
            raise ValueError
        else:
            yield str(len(names)), range(len(cells)), shares

    matrix = _matrix(file, "doc-topics", "documents", parse)
    unnamed = len(set(names)) == 1 and len(names) > 1  # `null-source`, or one label for all
    numbers = list(map(without_point, names))
    return replace(matrix, rows=None if unnamed else numbers if counts_up(numbers) else names)


def _has_pairs(cells: list[str]) -> bool:
    try:
        return 2 * len(set(map(_topic, cells[::2]))) == len(cells)
    except ValueError:
        return False


def _word_topic_counts(row: list[str]) -> Iterator[Entry]:
    _, word, *cells = row
    pairs = [cell.split(":") for cell in cells]
    yield tidy(word), [int(topic) for topic, _ in pairs], [int(count) for _, count in pairs]


def _topic_word_weight(row: list[str]) -> Iterator[Entry]:
    topic, word, weight = row
    if not word:
        raise ValueError
    yield tidy(word), [_topic(topic)], [_number(weight)]


def _topic_keys(row: list[str]) -> Iterator[Entry]:
    """Only the order of each topic's top words is known, so they are weighted by Zipf's law."""
    topic, _, *keys = row
    for rank, word in enumerate(" ".join(keys).split(), 1):
        yield tidy(word), [_topic(topic)], [1 / rank]
