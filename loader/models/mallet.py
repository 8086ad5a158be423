"""MALLET's output files: doc-topics, topic-word-weights, word-topic-counts and topic-keys."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from topiclattice.analysis.context import check_size
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.cells import tidy
from topiclattice.loader.formats.files import File, shown
from topiclattice.loader.models.assembly import Parts, distributions
from topiclattice.loader.models.matrices import Axis, Matrix

Entry = tuple[str, Iterable[int], Iterable[float]]  # a document or term, its topics, and their weights

_NUMBER = r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"


def read_mallet(file: File, parts: Parts) -> bool:
    """Add the file to `parts` if it is one of MALLET's, which have no header to tell them by."""
    lines = [line.strip() for line in file.head.split("\n", 50)[:50] if line.strip()]
    first = lines[0] if lines else ""
    counted = all(line.split()[0] == str(at) for at, line in enumerate(lines[:2]))
    if re.match(r"#doc source pos typeindex", first):
        raise TopicLatticeError(
            f"{file.name} is a sampling state; give MALLET's --output-doc-topics file instead."
        )
    if re.match(r"#doc\s", first):
        parts.matrices.append(_doc_topics(file))
    elif re.fullmatch(r"0 \S+( \d+:\d+)+", first):
        parts.matrices.append(_matrix(file, "word-topic-counts", "terms", _word_topic_counts))
    elif not counted and re.fullmatch(rf"0\t[^\t]+\t{_NUMBER}", first) and lines[1].startswith("0\t"):
        parts.matrices.append(_matrix(file, "topic-word-weights", "terms", _topic_word_weight))
    elif counted and re.fullmatch(rf"0\t{_NUMBER}\t[^\t]*[^\W\d][^\t]* [^\t]*", first):
        parts.top_terms = _topic_keys(file)
    elif (
        counted
        and (row := re.fullmatch(rf"0\t([^\t]+)(\t{_NUMBER}){{2,}}+", first))
        and _is_name(row[1], first)
    ):
        parts.matrices.append(_doc_topics(file))
    else:
        return False
    parts.source = "mallet"
    return True


def _is_name(cell: str, line: str) -> bool:
    """Tells doc-topics from a plain table of numbers, in which the second cell is a weight."""
    if not re.fullmatch(_NUMBER, cell):
        return True
    rest = [_number(value) for value in line.split("\t")[2:]]
    return not cell.startswith(("0.", "0,")) and min(abs(sum(rest) - 1), abs(sum(rest[1::2]) - 1)) < 0.01


def _number(text: str) -> float:
    return float(text.replace(",", "."))  # MALLET writes some numbers in the computer's locale


def _lines(file: File) -> Iterator[tuple[int, str]]:
    return (
        (at, line.strip()) for at, line in enumerate(file.lines(), 1) if line.strip() and line[:4] != "#doc"
    )


def _matrix(file: File, form: str, axis: Axis, parse: Callable[[str], Iterable[Entry]]) -> Matrix:
    labels: dict[str, int] = {}
    rows, topics, weights = array("i"), array("i"), array("d")
    for number, line in _lines(file):
        try:
            for label, its_topics, its_weights in parse(line):
                topics.extend(its_topics)
                weights.extend(its_weights)
                if len(topics) != len(weights):
                    raise ValueError
                rows.extend([labels.setdefault(label, len(labels))] * (len(topics) - len(rows)))
        except (ValueError, IndexError, OverflowError):
            raise TopicLatticeError(
                f"{file.name}, line {number}: {shown(line)} is not a line of MALLET's {form}; "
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

    def fields(line: str) -> list[str]:
        return line.split("\t") if "\t" in line else line.split()

    # A share is never written as a whole number, and a topic always is.
    pairs = all(
        len(cells := fields(line)) % 2 == 0 and all(map(str.isdecimal, cells[2::2]))
        for _, line in _lines(file)
    )
    names: list[str] = []
    widths = set()

    def parse(line: str) -> Iterator[Entry]:
        _, name, *cells = fields(line)
        names.append(tidy(name))
        widths.add(len(cells))
        if pairs:
            yield str(len(names)), map(int, cells[::2]), map(_number, cells[1::2])
        elif len(widths) > 1:
            raise ValueError
        else:
            yield str(len(names)), range(len(cells)), map(_number, cells)

    matrix = _matrix(file, "doc-topics", "documents", parse)
    unnamed = len(set(names)) == 1 and len(names) > 1  # `null-source`, or one label for all
    return replace(matrix, rows=None if unnamed else names)


def _word_topic_counts(line: str) -> Iterator[Entry]:
    _, word, *cells = line.split()
    pairs = [cell.split(":") for cell in cells]
    yield tidy(word), [int(topic) for topic, _ in pairs], [int(count) for _, count in pairs]


def _topic_word_weight(line: str) -> Iterator[Entry]:
    topic, word, weight = line.split("\t")
    yield tidy(word), [int(topic)], [_number(weight)]


def _topic_keys(file: File) -> Matrix:
    """Only the order of each topic's top words is known, so they are weighted by Zipf's law."""

    def parse(line: str) -> Iterator[Entry]:
        topic, _, *keys = line.split()
        return ((tidy(word), [int(topic)], [1 / rank]) for rank, word in enumerate(keys, 1))

    return _matrix(file, "topic-keys", "terms", parse)
