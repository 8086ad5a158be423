"""A small corpus with known themes, authors, venues and years."""

import numpy as np
import pandas as pd

THEMES = {
    "astronomy": "galaxy telescope orbit comet nebula planet quasar eclipse light",
    "botany": "fern pollen orchid petal moss seedling blossom thorn light water",
    "cooking": "sauce oven garlic pastry simmer butter noodle vinegar salt water",
    "finance": "dividend equity mortgage auditor ledger bond inflation broker trade",
    "music": "violin sonata chord melody tempo choir piano rhythm",
    "sailing": "mast harbour anchor rudder keel regatta tide compass salt trade",
    "chess": "gambit bishop pawn checkmate castling rook endgame knight",
}
# The sets of themes that each author writes about: a crown, a contranominal triple, a chain, and apart.
HABITS = {
    "Author Crown": [(0, 1), (1, 2), (2, 3), (3, 0)],
    "Author Triple": [(0, 1), (1, 2), (0, 2), (4,)],
    "Author Chain": [(4,), (4, 5), (4, 5, 3)],
    "Áuthor Ørsted": [(5,), (3,), (2,), (3, 5)],
}


def papers(count=400, seed=0, years=(2001, 2010), themes=6, prefix="p"):
    """Each paper has one of the authors of `HABITS`. Every fortieth also has "Author Rare"."""
    random, words = np.random.default_rng(seed), [text.split() for text in THEMES.values()]
    rows = []
    for number in range(count):
        author = list(HABITS)[number % len(HABITS)]
        mix = HABITS[author][random.integers(len(HABITS[author]))]
        if number % 5 == 4:  # papers on one theme, by nobody, let a fit find the themes
            author, mix = "", (number // 5 % themes,)
        rows.append(
            {
                "id": f"{prefix}{number}",
                "title": " ".join([*(random.choice(words[theme]) for theme in mix), f"{seed}.{number}"]),
                "abstract": " ".join(word for theme in mix for word in random.choice(words[theme], 30)),
                "authors": "; ".join(filter(None, [author, "Author Rare" * (number % 40 == 0)])),
                "venue": f"Venue {'AB'[number % 3 == 0]}",
                "year": int(random.integers(years[0], years[1] + 1)),
            }
        )
    return pd.DataFrame(rows)
