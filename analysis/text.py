"""The user's choices about how text becomes terms."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from topiclattice.analysis.errors import TopicLatticeError


@dataclass(frozen=True)
class TextOptions:
    languages: tuple[str, ...] = ()  # ISO 639-1 codes, the main one first; recognised where there is none
    stop_words: tuple[str, ...] = ()  # left out with their inflections, beside the languages' own
    bigrams: bool = False  # two-word terms too
    keep_inflections: bool = False  # "model" and "models" stay two terms
    max_terms: int = 15_000

    def __post_init__(self) -> None:
        for name in ("languages", "stop_words"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        if self.max_terms < 1:
            raise TopicLatticeError(
                f"A model needs at least 1 term, not {self.max_terms}; raise --max-terms."
            )

    def settings(self) -> dict[str, Any]:
        """The options as plain JSON values, for `TopicModel.settings`."""
        return asdict(self) | {"languages": list(self.languages), "stop_words": list(self.stop_words)}

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> "TextOptions":
        return cls(**{field.name: settings[field.name] for field in fields(cls) if field.name in settings})


DEFAULT_OPTIONS = TextOptions()
