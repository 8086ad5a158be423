"""A topic model that learns batch by batch, as a scikit-learn estimator."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from topiclattice.analysis.batches import fit_shard
from topiclattice.analysis.fitting import derive_weights
from topiclattice.analysis.merge_methods import MATCH_THRESHOLD
from topiclattice.analysis.merging import History
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.model_merging import check_merge, merge_parts
from topiclattice.analysis.text import DEFAULT_OPTIONS, TextOptions
from topiclattice.analysis.tokens import text_list


class OnlineTopicModel(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fits `n_components` topics to each batch of texts, and merges them into those found so far.

    It keeps no texts. `transform` weighs any text, earlier ones too, on the topics as they are now. New terms
    and, unless the method is symmetric, new topics are appended, so that a column keeps its meaning.

    After a fit, `model_` is the `TopicModel`, and `history_` holds the present index of each batch's topics.
    """

    model_: TopicModel
    history_: History

    def __init__(
        self,
        n_components: int = 22,
        *,
        method: str = "asymmetric_mean",
        match_threshold: float = MATCH_THRESHOLD,
        options: TextOptions = DEFAULT_OPTIONS,
        random_state: int = 0,
    ) -> None:
        self.n_components = n_components
        self.method = method
        self.match_threshold = match_threshold
        self.options = options
        self.random_state = random_state

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Start over, with these texts as the first batch."""
        self.model_ = self._fit_batch(X)
        self.history_ = [list(range(len(self.model_.names)))]
        return self

    def partial_fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Learn from one more batch. If that fails, the model stays as it was."""
        if not hasattr(self, "model_"):
            return self.fit(X)
        merge = merge_parts([self.model_, self._fit_batch(X)], self.method, self.match_threshold)
        moved, added = merge.history
        self.model_ = merge.model
        self.history_ = [*([moved[topic] for topic in batch] for batch in self.history_), added]
        return self

    def transform(self, X: Iterable[str]) -> NDArray[np.float32]:
        """Texts x topics. A row sums to 1, or is 0 where the text has none of the topics' terms."""
        check_is_fitted(self)
        return derive_weights(self.model_, text_list(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The topics' names."""
        check_is_fitted(self)
        return np.array(self.model_.names, object)

    @property
    def components_(self) -> NDArray[np.float32]:
        return self.model_.components

    @property
    def vocabulary_(self) -> dict[str, int]:
        """Each term's column in `components_`."""
        return {term: column for column, term in enumerate(self.model_.vocabulary)}

    def _fit_batch(self, texts: Iterable[str]) -> TopicModel:
        check_merge(self.method, self.match_threshold)
        return fit_shard(
            text_list(texts), self.n_components, seed=self.random_state or 0, options=self.options
        )
