import json
import random

import pytest

from pipeline.commands.inspect import inspect
from pipeline.config.load import settings_from
from pipeline.errors import UserError
from pipeline.reviews import batches
from tests.reviews.samples import choose, table

LONG = "These almonds arrived fresh and crunchy, and the smoked salt on them is not overdone at all."
WORDS = [f"word{number}" for number in range(3000)]


def kept(reading, **settings):
    return choose(reading, **settings).reviews["id"].tolist()


def test_twelve_people_who_wrote_great_are_twelve_reviews(tmp_path):
    for users in [range(12), [""] * 12, ["Amazon Customer"] * 12]:
        assert len(kept(table(tmp_path, "user text", *((user, "great") for user in users)))) == 12


def test_repeats_ignore_case_spacing_and_markup(tmp_path):
    rows = [
        ("A", "Salt & malt. Good"),
        ("A", "SALT &amp;  malt.<br />good"),
        ("B", LONG),
        ("C", LONG.upper()),
    ]
    chosen = choose(table(tmp_path, "user_id text", *rows))
    assert chosen.reviews["id"].tolist() == [1, 3]
    assert chosen.excluded == {"Repeat by the same reviewer": 1, "Repeat of a long text": 1}


def test_long_means_sixty_characters(tmp_path):
    assert kept(table(tmp_path, "text", *[["a " * 59]] * 2, *[["b " * 60]] * 2)) == [1, 2, 3]


def test_the_earliest_stays_then_the_lowest_id(tmp_path):
    rows = [(1, "", LONG), (2, "2012-01-01", LONG), (10, "2011-01-01", LONG), (9, "2011-01-01", LONG)]
    assert kept(table(tmp_path, "id date text", *rows)) == [9]


def test_products_that_share_reviews_are_a_family(tmp_path):
    rows = [("A", LONG), ("B", LONG), ("B", LONG * 2 + "x"), ("C", LONG * 2 + "x"), ("C", "ok"), ("D", "ok")]
    rows += [("D", "fine"), ("", "one"), ("", "two")]
    reviews = choose(
        table(tmp_path, "product text user", *((*row, "U") for row in rows)), near_copies=False
    ).reviews
    assert reviews["id"].tolist() == [1, 3, 5, 7, 8, 9]
    assert reviews["family"].tolist() == [0, 0, 0, 1, 2, 3]
    assert reviews["family"].dtype == "int32"


def test_planted_near_copies_are_found_and_similar_reviews_stay(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "TEXTS_AT_A_TIME", 64)
    chance = random.Random(1)
    originals = [chance.sample(WORDS, 60) for _ in range(100)]
    edited = [[*words[:20], "new", *words[21:], "Update:", "good!"] for words in originals]  # 57 of 63 pairs
    similar = [words[:45] + chance.sample(WORDS, 15) for words in originals]  # 44 of 74
    reordered = [chance.sample(words, 60) for words in originals]
    short = [[*WORDS[:17], last] for last in ("tea", "coffee")]
    texts = originals + similar + reordered + short + edited
    reading = table(tmp_path, "text", *([" ".join(words)] for words in texts))
    assert kept(reading) == list(range(1, 303))
    assert choose(reading).excluded == {"Near-copy of another review": 100}
    assert len(kept(reading, near_copies=False)) == 402


def test_of_near_copies_the_earliest_stays(tmp_path):
    text = " ".join(WORDS[:40])
    assert kept(table(tmp_path, "date text", ("2012-01-01", text), ("2011-01-01", text + " more"))) == [2]


@pytest.fixture
def shop(tmp_path):
    return table(
        tmp_path,
        "product stars date text",
        ("A", 1, "2010-01-01", "Two Coffees<br />please"),
        ("A", 2, "2010-12-31 23:59", "A steak (raw)"),
        ("B", 5, "2011-01-01", "K-Cups of tea, one berry"),
        ("B", "", "", "Café"),
        ("C", 4.5, "2009-12-31", LONG),
        ("D", 4.5, "2009-12-31", LONG),
    )


@pytest.mark.parametrize(
    ("settings", "ids", "reason"),
    [
        ({"stars": [1, 4]}, [1], "Not a chosen star rating"),
        ({"stars": [5]}, [3, 5], "Not a chosen star rating"),
        ({"first_date": "2010-01-01", "last_date": "2010-12-31"}, [1, 2], "No date"),
        ({"products": ["d"]}, [6], "Not a chosen product"),
        ({"keywords": ["COFFEE", "tea"]}, [1, 3], "No chosen keyword"),
        ({"keywords": ["k cup", "café"]}, [3, 4], "No chosen keyword"),
        ({"keywords": ["berries", "(raw)"]}, [2, 3], "No chosen keyword"),
        ({"without_keywords": ["coffee", "almond"]}, [2, 3, 4], "Has an unwanted keyword"),
        ({"min_words": 4}, [3, 5], "Fewer than 4 words"),
        ({"max_words": 3}, [1, 2, 4], "More than 3 words"),
    ],
)
def test_each_limit_is_counted(shop, settings, ids, reason):
    assert kept(shop, **settings) == ids
    assert reason in choose(shop, **settings).excluded


def test_keywords_ignore_accents_know_ves_and_are_reported_if_absent(tmp_path):
    reading = table(tmp_path, "text", ["Café"], ["caves"], ["tea leaves"], ["a knife"], ["creme"])
    chosen = choose(reading, keywords=["cafe", "leaf", "knives", "crème, kale"])
    assert chosen.reviews["id"].tolist() == [1, 3, 4, 5]
    assert chosen.notes == ("subset.keywords names words that no review mentions: kale.",)


def test_the_sample_is_seeded(tmp_path):
    reading = table(tmp_path, "text", *([word] for word in WORDS[:100]))
    assert len(kept(reading, sample=10)) == 10
    assert kept(reading, sample=10) == kept(reading, sample=10) != kept(reading, sample=10, seed=2)
    assert len(kept(reading, sample=500)) == 100


def test_limits_that_cannot_work_say_so(shop, tmp_path):
    assert "Z" in choose(shop, products=["A", "Z"]).notes[-1]
    with pytest.raises(UserError, match=r"No review is left.*No chosen keyword"):
        choose(shop, keywords=["kale"])
    with pytest.raises(UserError, match=r"input\.stars_column"):
        choose(table(tmp_path, "text", ["ok"]), stars=[1])


def test_inspect_counts_as_a_run_would(shop, tmp_path, capsys):
    settings = settings_from({"subset.min_words": 2})
    inspect(tmp_path / shop.source, settings, as_json=True)
    assert json.loads(capsys.readouterr().out) == {
        "layout": "CSV table",
        "columns": {name: name for name in ("text", "product", "stars", "date")},
        "rows_read": 6,
        "rows_kept": 4,
        "excluded": {"Repeat of a long text": 1, "Fewer than 2 words": 1},
        "extra_columns": [],
        "unused_columns": [],
        "site_wording": {},
        "notes": [],
    }
    inspect(tmp_path / shop.source, settings)
    shown = capsys.readouterr().out
    assert "2009-12-31 to 2011-01-01" in shown
    assert "A steak (raw)" in shown
