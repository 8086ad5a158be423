"""Generated texts on known themes, for the tests of fitting and merging."""

import numpy as np

THEMES = {
    "sea": "ship harbour sailor anchor wave voyage captain island",
    "farm": "wheat barn tractor harvest cattle plough meadow orchard",
    "music": "violin concert melody rhythm piano chorus opera trumpet",
    "space": "rocket orbit planet comet galaxy telescope lunar asteroid",
    "law": "judge verdict statute jury witness appeal lawyer trial",
}


def texts_on(themes, each=40, seed=0):
    """`each` texts per theme, theme by theme. A text has a few words of another of these themes too."""
    rng = np.random.default_rng(seed)
    words = [THEMES[theme].split() for theme in themes]
    return [
        " ".join([*rng.choice(own, 14), *rng.choice(words[rng.integers(len(words))], 3)])
        for own in words
        for _ in range(each)
    ]


def themes_of(model):
    """The theme of each topic's heaviest term."""
    heaviest = [model.vocabulary[column] for column in model.components.argmax(axis=1)]
    return [next(name for name, words in THEMES.items() if term in words.split()) for term in heaviest]
