"""Small views for the tests of drawings."""

import numpy as np

from topiclattice.analysis.analyze import make_view
from topiclattice.analysis.context import Context


def table_view(rows, names=None, **options):
    """The unreduced view of objects that are named by their attributes' letters: "ab" has a and b."""
    rows = rows.split()
    letters = sorted(set("".join(rows)) - {"-"})
    incidence = np.array([[letter in row for letter in letters] for row in rows])
    unreduced = {"core": (0, 0), "min_support": 0, "noun": "objects"}
    return make_view(Context(incidence, names or letters, rows), **unreduced | options)


def random_view(seed):
    """Documents on five to ten topics with names of uneven length, reduced as an entity's are."""
    random = np.random.default_rng(seed)
    topics = int(random.integers(5, 11))
    incidence = random.random((int(random.integers(20, 90)), topics)) < random.uniform(0.05, 0.3, topics)
    words = ["war", "treaty", "tax", "appropriations", "railroad", "Mississippi"]
    names = [f"{' / '.join(random.choice(words, random.integers(1, 4)))} {at}" for at in range(topics)]
    return make_view(Context(incidence, names))


def motif_of(view, kind):
    """The view's largest motif of a type."""
    return max((m for m in view.motifs if m.type == kind), key=lambda motif: len(motif.attributes))
