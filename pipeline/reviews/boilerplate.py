"""What the site wrote, not a shopper: stock reviews, notices inside reviews, and stand-in names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pipeline.reviews.batches import by_batch, matching
from pipeline.reviews.repeats import LONG_TEXT
from pipeline.reviews.site_words import (
    ABOUT_THE_SITE,
    FIRST_PERSON,
    KNOWN_NOTICES,
    KNOWN_STOCK,
    SAYS_NO_REVIEW,
    SHOPPERS_WORDS,
    STAND_IN_NAME,
)

SAMPLE = 3000  # reviews in which notices are looked for; they are then removed from all
# The commonest sentence in real food reviews, "I love this product.", is in 0.1% of them.
MIN_SHARE = 0.005
MIN_VOICES = 5  # so many people do not write the same long text or sentence
FEW_VOICES = 3  # enough, if it is in brackets or speaks of the site
SHORT_NOTICE, LONG_NOTICE = 4, 7  # words
MAX_NOTICES = 6  # where more sentences than this recur, the reviews were written from templates
MIN_PRODUCTS = 8  # one review is not shown under so many products that share no other
MAX_STOCK = 200  # characters
COMMON = 0.05  # no one person writes this share of the reviews, and no one sentence ends it
MANY_REVIEWS = 10  # of one product, by one person
BREAK = re.compile(
    r"(\n\s*|<br\s*/?>\s*| \| "  # a new line
    r"|(?<=[.!?…\])]) +(?![a-z ])| (?=\[)"  # a new sentence, or a remark in square brackets
    r"|(?<=[a-z]) (?=[A-Z]{2,}(?: [A-Z]{2,}){1,4}$)| (?=(?:…|\.\.\.)\w[\w ]{3,20}$)"  # a button's label
    r"|(?<=[a-z.!?…\])])(?=[A-Z\[]))"  # text glued on without a space
)
A_COUNT = r"^(One|[\d,]+)\b.*(?= found this)"  # as in "12 people found this helpful", which is listed once
LEFT_OVER = r"^(?:\s|\||<br\s*/?>)+|(?:\s|\||<br\s*/?>)+$"


@dataclass
class Sentence:
    """Where one sentence occurs in the sample."""

    voices: set[object] = field(default_factory=set)
    count: int = 0
    at_an_end: int = 0
    glued_to: list[str] = field(default_factory=list)  # the words that it follows without a space
    other_words: int = 0  # in those reviews

    @property
    def is_at_an_end(self) -> bool:
        return self.at_an_end >= 0.9 * self.count


def without_site_wording(reviews: pd.DataFrame, keep: Collection[str]) -> tuple[pd.Series, dict[str, int]]:
    """The texts without the site's words, which leaves some empty, and how many reviews had each wording."""
    removed: Counter[str] = Counter()
    texts = _without(reviews["text"], KNOWN_NOTICES, keep, removed)
    stock = [text for text in _stock_texts(reviews.assign(text=texts)) if not _is_kept(text, keep)]
    if stock:
        is_stock = texts.isin(stock)
        removed.update(texts[is_stock])
        texts = texts.mask(is_stock, "")
    for _ in range(3):  # one notice may stand behind another
        notices = [each for each in _notices(texts, reviews["user"]) if not _is_kept(each, keep)]
        if not notices:
            break
        texts = _without(texts, map(_whole, sorted(notices, key=len, reverse=True)), keep, removed)
    return texts, dict(removed.most_common())


def stand_in_names(reviews: pd.DataFrame, keep: Collection[str]) -> list[str]:
    """The users who are not one person: known stand-ins, and any who wrote implausibly much."""
    counts = reviews["user"].value_counts()
    found = [*counts.index[counts.index.str.fullmatch(STAND_IN_NAME)], *_implausible_users(reviews, counts)]
    return [user for user in dict.fromkeys(found) if _folded(user) not in map(_folded, keep)]


def _implausible_users(reviews: pd.DataFrame, counts: pd.Series) -> list[str]:
    usual = counts.iloc[1:].median() if len(counts) > 1 else 0
    is_common = counts >= max(FEW_VOICES, COMMON * len(reviews))
    suspects = counts.index[(counts >= 5 * usual) & (is_common | (counts >= MANY_REVIEWS))]
    if suspects.empty:
        return []
    rows = reviews.loc[reviews["user"].isin(suspects), ["user", "product", "date", "text"]]
    rows = rows.assign(product=rows["product"].fillna(""), text=_hashes(rows["text"].str.lower()))
    rows = rows.drop_duplicates()
    written = rows.drop_duplicates(["user", "date", "text"]).groupby("user").size()
    on_one_product = rows.groupby(["user", "product"])["text"].agg(["size", "nunique"]).groupby("user").max()
    is_many = (on_one_product["size"] >= MANY_REVIEWS) | (
        is_common[written.index] & ((on_one_product["nunique"] >= FEW_VOICES) | (written >= MANY_REVIEWS))
    )
    return written.index[is_many].tolist()


def _stock_texts(reviews: pd.DataFrame) -> list[str]:
    """Whole texts that no shopper wrote. One review, shown under sibling products, has one signature."""
    known = reviews.loc[reviews["text"].str.fullmatch(KNOWN_STOCK), "text"].unique().tolist()
    hashes = _hashes(reviews["text"])
    if len(np.unique(hashes)) == len(hashes):
        return known
    found = _shared_texts(reviews, hashes)
    if found.empty:
        return known
    texts = reviews.loc[found["row"], "text"].set_axis(found.index)
    is_long = texts.str.replace(" ", "").str.len() >= LONG_TEXT
    is_impersonal = (texts.str.len() <= MAX_STOCK) & ~texts.str.contains(FIRST_PERSON)
    is_neutral = is_impersonal & ~texts.str.contains(SHOPPERS_WORDS)
    words, is_by_many = texts.str.count(" ") + 1, found["signatures"] >= MIN_VOICES
    is_everywhere = (found["voices"] >= max(MIN_PRODUCTS, len(reviews) / 100)) & (found["only_link"] > 0.5)
    is_stock = (
        (is_by_many & (is_long | (is_neutral & (words >= LONG_NOTICE))))
        | (is_impersonal & (texts.str.contains(SAYS_NO_REVIEW) | (is_long & is_everywhere)))
        | (is_neutral & (found["voices"] >= FEW_VOICES) & (words > 1) & texts.str.contains(ABOUT_THE_SITE))
    )
    return known + texts[is_stock].tolist()


def _shared_texts(reviews: pd.DataFrame, hashes: np.ndarray) -> pd.DataFrame:
    """A row for each text that several people may have written.

    A signature is a user or, without one, a date and stars. Where there is no date either, each product
    counts as a voice, and `only_link` is the share of them that have reviews of their own and share few.
    """
    rows = reviews[["user", "date", "stars", "product"]].assign(text=hashes)
    rows = rows[reviews["text"] != ""]
    is_repeated = rows["text"].duplicated(keep=False)
    with_own_reviews, rows = rows.loc[~is_repeated, "product"].unique(), rows[is_repeated]
    is_unsigned = rows["user"].isna() & rows["date"].isna()
    signature = rows[["date", "stars"]].where(rows["user"].isna()).assign(user=rows["user"])
    voice = signature.assign(product=rows["product"].where(is_unsigned))
    rows = rows.assign(
        row=rows.index,
        signature=pd.util.hash_pandas_object(signature, index=False),
        voice=pd.util.hash_pandas_object(voice, index=False),
    )
    rows = rows[rows.groupby("text")["voice"].transform("nunique") > 1]
    is_long = reviews.loc[rows.index, "text"].str.len() >= LONG_TEXT
    shares_few = rows[is_long].groupby("product")["text"].transform("nunique") <= 2
    rows["only_link"] = (shares_few & rows["product"].isin(with_own_reviews) & is_unsigned)[rows.index]
    return rows.groupby("text").agg(
        row=("row", "first"),
        voices=("voice", "nunique"),
        signatures=("signature", "nunique"),
        only_link=("only_link", "mean"),
    )


def _hashes(texts: pd.Series) -> np.ndarray:
    """Only to group equal texts within this process; sorting out the texts themselves would copy them all."""
    return np.concatenate(by_batch(lambda batch: np.fromiter(map(hash, batch.to_pylist()), np.int64), texts))


def _notices(texts: pd.Series, users: pd.Series) -> list[str]:
    """Sentences that the site adds to reviews."""
    rows = texts.index[np.sort(np.random.default_rng(0).permutation(len(texts))[:SAMPLE])]
    sample = dict(zip(texts[rows].tolist(), users[rows].fillna("").tolist(), strict=True))
    sentences = _repeated_sentences(sample, max(FEW_VOICES, MIN_SHARE * len(sample)))
    marked = [text for text, seen in sentences.items() if _is_marked(text, seen, len(sample))]
    others = [
        text
        for text, seen in sentences.items()
        if text not in marked and len(text.split()) >= SHORT_NOTICE and len(seen.voices) >= MIN_VOICES
    ]
    if len(others) > MAX_NOTICES:
        return marked
    return marked + [text for text in others if _is_too_common(text, sentences[text], len(sample))]


def _is_marked(text: str, seen: Sentence, reviews: int) -> bool:
    """Whether its words, brackets or a missing space give a sentence away, or nearly all reviews have it."""
    is_glued = len(set(seen.glued_to)) >= MIN_VOICES and len(seen.glued_to) >= 0.8 * seen.count
    is_set_apart = re.fullmatch(r"[\[(].*[\])]\.?", text) or (text.isupper() and _is_neutral(text))
    is_everywhere = len(seen.voices) >= max(MANY_REVIEWS, 0.9 * reviews) and _is_neutral(text)
    if seen.is_at_an_end and (is_glued or is_everywhere):
        return True
    return len(text.split()) > 1 and bool(
        re.search(ABOUT_THE_SITE, text) or (seen.is_at_an_end and is_set_apart)
    )


def _is_too_common(text: str, seen: Sentence, reviews: int) -> bool:
    words = len(text.split())
    is_label = seen.count >= COMMON * reviews and not re.match(r"The|It\b|Its\b", text)
    is_beside_reviews = seen.is_at_an_end and words <= seen.other_words / seen.count
    return (words >= LONG_NOTICE or is_label) and is_beside_reviews and _is_neutral(text)


def _is_neutral(text: str) -> bool:
    return not re.search(FIRST_PERSON, text) and not re.search(SHOPPERS_WORDS, text)


def _repeated_sentences(sample: dict[str, str], min_voices: float) -> dict[str, Sentence]:
    """`sample` maps each text to its user. A text of a single sentence tells nothing here."""
    split = {text: parts for text in sample if len(parts := BREAK.split(text)) > 1}
    counts = Counter(part.strip() for parts in split.values() for part in parts[::2])
    sentences: defaultdict[str, Sentence] = defaultdict(Sentence)
    for text, parts in split.items():
        for place in range(0, len(parts), 2):
            sentence = parts[place].strip()
            if counts[sentence] >= min_voices and re.search(r"\w\w", sentence):
                seen = sentences[sentence]
                seen.voices.add(sample[text] or text)
                seen.count += 1
                seen.at_an_end += place in (0, len(parts) - 1)
                seen.other_words += len(text.split()) - len(sentence.split())
                if place and not parts[place - 1]:
                    seen.glued_to.append(parts[place - 2].rpartition(" ")[2])
    return {text: seen for text, seen in sentences.items() if len(seen.voices) >= min_voices}


def _whole(notice: str) -> str:
    """A pattern for the notice. A short one could be part of a sentence, so it must end or open the text."""
    literal = re.sub(r"([\\.^$*+?()\[\]{}|])", r"\\\1", notice)
    return literal if len(notice.split()) > 3 or notice[-1] in ".!?])" else rf"{literal}$|^{literal}\s*[\n|]"


def _without(
    texts: pd.Series, patterns: Iterable[str], keep: Collection[str], removed: Counter[str]
) -> pd.Series:
    """Cut the patterns out of the texts, and count in `removed` the reviews that had each wording."""
    pattern = re.compile("|".join(patterns).replace(" ", "[ \xa0]"))
    is_hit = matching(texts, pattern.pattern)

    def cut(text: str) -> str:
        names = {
            each: re.sub(A_COUNT, "N people", " ".join(each.split()).strip(" |"))
            for each in pattern.findall(text)
        }
        found = {each: name for each, name in names.items() if not _is_kept(name, keep)}
        removed.update(dict.fromkeys(found.values(), 1))
        text = pattern.sub(lambda each: "\n" if each[0] in found else each[0], text)
        return re.sub(LEFT_OVER, "", text)

    return texts.mask(is_hit, texts[is_hit].map(cut)) if is_hit.any() else texts


def _is_kept(wording: str, keep: Collection[str]) -> bool:
    """The start of a wording, or any other part of it, is enough to name it."""
    return any(part and part in _folded(wording) for part in map(_folded, keep))


def _folded(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
