"""A finished run as Python objects. Only its published files are read, and none is unpickled."""

import html
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pipeline.config.schema import DEMO_NOTICE
from pipeline.csv_sheets import unguarded
from pipeline.errors import UserError
from pipeline.models.topic_model import Shares, TopicModel, load_model
from pipeline.names.naming import RECORD, names_table, read_names
from pipeline.runner.files import file_hash
from pipeline.runs.folders import read_manifest, settings_of

if TYPE_CHECKING:
    from gensim.corpora import Dictionary, MmCorpus
    from gensim.models import LdaModel

    from pipeline.aspects.codebook import Codebook

POOLED = "pooled_shares.parquet"


class Run:
    """Has `reviews`, `dictionary`, `corpus`, `settings`, `manifest`, and `topics`, `factors`, `aspects`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.manifest = read_manifest(folder)
        self.settings = settings_of(folder)
        self.notice = DEMO_NOTICE if self.manifest["input"]["demo"] else ""
        self.topics = View(self, "topics")
        self.factors = View(self, "factors") if self.settings.factors.enabled else None
        self.aspects = Aspects(self) if "aspects/mentions.parquet" in self.manifest["outputs"] else None

    def __repr__(self) -> str:
        parts = "reviews, dictionary, corpus, settings, manifest, topics, factors, aspects"
        return f"<Run {self.folder.name}: {parts}>"

    @cached_property
    def reviews(self) -> pd.DataFrame:
        return pd.read_parquet(self.file("corpus/reviews.parquet"))

    @cached_property
    def dictionary(self) -> "Dictionary":
        from gensim.corpora import Dictionary

        return Dictionary.load_from_text(str(self.file("corpus/dictionary.txt")))

    @cached_property
    def corpus(self) -> "MmCorpus":
        """A bag of words for each row of `reviews`."""
        from gensim.corpora import MmCorpus

        return MmCorpus(str(self.file("corpus/corpus.mm")))

    def file(self, name: str) -> Path:
        """Files are read on first use, so each is checked: a notebook must not mix two fits."""
        path = self.folder / name
        if file_hash(path) != self.manifest["outputs"][name]:
            raise UserError(f"{path} was edited or refitted. Run `make`, then call pipeline.load again.")
        return path

    def tables_of(self, view: str) -> dict[str, pd.DataFrame]:
        names = map(PurePosixPath, self.manifest["outputs"])
        wanted = (name for name in names if name.match(f"{view}/tables/*.csv"))
        return {name.stem: read_table(self.file(str(name))) for name in wanted}


@dataclass
class View:
    """Has `names`, `shares`, `shares_by_name`, `tables`, `arrays`, `model` and `ldavis`."""

    run: Run
    view: str

    @cached_property
    def names(self) -> pd.DataFrame:
        return names_table(read_names(self._file(RECORD).parent))

    @cached_property
    def shares(self) -> pd.DataFrame:
        return pd.read_parquet(self._file("shares.parquet"))

    @cached_property
    def shares_by_name(self) -> pd.DataFrame:
        """By review id, on the tables' scale: the column means are those of prevalence.csv."""
        if f"{self.view}/{POOLED}" in self.run.manifest["outputs"]:
            shares = pd.read_parquet(self._file(POOLED)).set_index("id").astype(float)
        else:
            shares = self._rescaled_shares()
        return shares.set_axis(self.names["label"].tolist(), axis="columns")

    def _rescaled_shares(self) -> pd.DataFrame:
        """For a run of 0.1.0, whose tables rest on one seed."""
        from scipy.io import mmread

        table = self.shares.set_index("id").filter(like="topic_")
        shares, lengths = (
            Shares(table.to_numpy(), None),
            mmread(self.run.file("corpus/corpus.mm"), spmatrix=False).sum(axis=1),
        )
        return pd.DataFrame(shares.rescaled(), table.index)[shares.measured(lengths)]

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        return self.run.tables_of(self.view)

    @cached_property
    def arrays(self) -> TopicModel:
        return load_model(self._file("model.npz"))

    @cached_property
    def model(self) -> "LdaModel":
        """gensim counts from 0: its topic 0 is topic 1 everywhere else."""
        from pipeline.models.gensim_export import to_gensim

        return to_gensim(self.arrays)

    @cached_property
    def ldavis(self) -> "Page":
        return Page(self._file("ldavis.html").read_text("utf-8"))

    def _file(self, name: str) -> Path:
        return self.run.file(f"{self.view}/{name}")


@dataclass
class Aspects:
    """Has `mentions`, `shares`, `reviews`, `tables` and `codebook`."""

    run: Run

    @cached_property
    def reviews(self) -> pd.DataFrame:
        """The run's reviews, then those in which the models found no word."""
        wordless = pd.read_parquet(self.run.file("corpus/wordless.parquet"))
        return pd.concat([self.run.reviews, wordless], ignore_index=True)

    @cached_property
    def spans(self) -> pd.DataFrame:
        """The mentions without their text."""
        return pd.read_parquet(self.run.file("aspects/mentions.parquet"))

    @cached_property
    def mentions(self) -> pd.DataFrame:
        """id, sentence, start, end, aspect, tone and text."""
        return self.with_text(self.spans)

    def with_text(self, spans: pd.DataFrame) -> pd.DataFrame:
        from pipeline.text.sentences import plain_texts

        which, rows = pd.factorize(self._ids.get_indexer(spans["id"]))
        plain = plain_texts(self.reviews[["text"]].iloc[rows], include_title=False).to_pylist()
        places = zip(which.tolist(), spans["start"].tolist(), spans["end"].tolist(), strict=True)
        texts = [" ".join(plain[review][start:end].split()) for review, start, end in places]
        return spans.assign(text=pd.array(texts, "str"))

    @cached_property
    def shares(self) -> pd.DataFrame:
        """By review id, 1 where it mentions an aspect: the column means are the shares of mentions.csv."""
        names = pd.Index(self.codebook.names)
        found = np.zeros((len(self._ids), len(names)), int)
        found[self._ids.get_indexer(self.spans["id"]), names.get_indexer(self.spans["aspect"])] = 1
        return pd.DataFrame(found, self._ids, names)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        return self.run.tables_of("aspects")

    @cached_property
    def codebook(self) -> "Codebook":
        from pipeline.aspects.codebook import read_codebook

        return read_codebook(self.run.file("aspects/codebook.json"))

    @cached_property
    def _ids(self) -> pd.Index:
        return pd.Index(self.reviews["id"])


@dataclass(frozen=True)
class Page:
    """Shows itself in a notebook, offline."""

    source: str = field(repr=False)

    def _repr_html_(self) -> str:
        return f'<iframe srcdoc="{html.escape(self.source)}" width="100%" height="900"></iframe>'


def read_table(path: Path) -> pd.DataFrame:
    """A published table. A topic named "NA", "2012" or "=1+1" comes back as that text."""
    as_text = dict.fromkeys(("label", "aspect", "theme", "word", "words"), unguarded)
    return pd.read_csv(path, converters=as_text, keep_default_na=False, na_values=[""])
