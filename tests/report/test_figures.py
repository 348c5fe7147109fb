import io
import subprocess
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from pipeline.config.schema import DEMO_NOTICE
from pipeline.errors import UserError
from pipeline.report import figures
from pipeline.report.diagnostics import diagnostic_figures
from pipeline.report.drawing import wrap
from pipeline.report.fonts import find_fonts
from pipeline.report.plotting import PAGE_HEIGHT
from pipeline.runner.shelf import Shelf
from tests.report import sample

pytestmark = pytest.mark.filterwarnings("error:Glyph")  # matplotlib's warning that it drew a box


@pytest.fixture
def no_fonts(monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)


def view_figures(summary, names, notice=""):
    return figures.named_figures(sample.answers(summary, names, notice), summary, "")


def canvases(monkeypatch, summary, names):
    """The matplotlib figures by name, unsaved."""
    monkeypatch.setattr(figures, "finish", lambda canvas, name, *_: (name, canvas))
    return dict(view_figures(summary, names))


def test_the_bytes_depend_on_neither_the_date_nor_the_users_style(monkeypatch):
    def draw():
        summary = sample.bare(2)
        return view_figures(summary, sample.names(2)) + diagnostic_figures(summary, 0.75)

    first = draw()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with matplotlib.rc_context({"text.color": "red", "savefig.bbox": "tight"}):
        assert draw() == first
    assert [figure.name for figure in first] == ["top_words", "topic_map", "prevalence", "trace"]


@pytest.mark.parametrize("k", [2, 50, 100])
def test_text_is_legible_stays_on_the_page_and_covers_no_other(monkeypatch, k):
    names = sample.names(k, [f"{number} {sample.LONG}" for number in range(k)])
    for name, canvas in canvases(monkeypatch, sample.summary(k), names).items():
        assert canvas.get_figheight() <= PAGE_HEIGHT + 1e-9
        assert min(text.get_size() for text in canvas.texts) >= 6.5
        renderer = FigureCanvasAgg(canvas).get_renderer()
        boxes = [text.get_window_extent(renderer).padded(-2) for text in canvas.texts]
        assert all(canvas.bbox.contains(*box.min) and canvas.bbox.contains(*box.max) for box in boxes), name
        lows, highs = np.array([box.get_points() for box in boxes]).transpose(1, 0, 2)
        before = (lows[:, None] < highs).all(axis=2)
        assert (before & before.T).sum() == len(boxes), name  # each overlaps itself alone


def test_only_figures_that_would_differ_are_drawn_again(tmp_path, monkeypatch):
    summary, shelf, drawn = sample.bare(2), Shelf(tmp_path, "maker"), []
    finish = figures.finish
    monkeypatch.setattr(figures, "finish", lambda *given: drawn.append(given[1]) or finish(*given))

    def redrawn(summary, typed, notice=""):
        answers = sample.answers(summary, sample.names(2, typed), notice)
        afresh = figures.named_figures(answers, summary, "")
        drawn.clear()
        assert figures.named_figures(answers, summary, "", shelf.made) == afresh
        return drawn

    every = ["top_words", "topic_map", "prevalence"]
    assert redrawn(summary, "ab") == every
    assert redrawn(replace(summary, words=summary.words[summary.words["rank"] < 4]), "ab") == ["top_words"]
    assert redrawn(summary, "ac") == every
    assert redrawn(summary, "ac", DEMO_NOTICE) == every


def test_verdicts_are_marked_for_stars_alone(monkeypatch):
    drawn = canvases(monkeypatch, sample.summary(3), sample.names(3, "abc"))
    marked = [name for name, each in drawn.items() if any("*" in text.get_text() for text in each.texts)]
    assert marked == ["star_effects"]


def test_each_effect_is_drawn_beside_its_name_at_its_value(monkeypatch):
    canvas = canvases(monkeypatch, sample.summary(3), sample.names(3, "abc"))["star_effects"]
    places = {text.get_text(): text.get_position() for text in canvas.texts}
    dots = np.vstack([line.get_xydata() for line in canvas.artists if hasattr(line, "get_xydata")])
    zero, unit = places["0"][0], (places["0.1"][0] - places["0"][0]) / 0.1
    effects = (
        sample.answers(sample.summary(3), sample.names(3)).findings.found["star_effects"].frame["effect"]
    )
    for title, effect in zip(["1  a", "2  b*", "3  c"], effects, strict=True):
        (x,) = dots[abs(dots[:, 1] - places[title][1]) < 0.05, 0]
        assert (x - zero) / unit == pytest.approx(effect)


def test_a_cut_name_keeps_its_marks():
    assert wrap(f"{sample.LONG} (junk)*", 1.2, 7, lines=2) == ["Packaging that arrives", "dented… (junk)*"]


def test_dollar_signs_are_not_maths():
    assert view_figures(sample.bare(2), sample.names(2, [r"from $\notacommand to $5"]))


def test_a_name_without_a_font_is_refused(no_fonts):
    with pytest.raises(UserError, match=r'U\+4EF7.*"价格".*Noto'):
        view_figures(sample.bare(2), sample.names(2, ["价格"]))


def test_a_foreign_letter_in_a_review_does_not_stop_the_run(no_fonts, monkeypatch):
    summary, names = sample.bare(2), sample.names(2, ["茶, tea"], named=False)
    summary = replace(summary, words=summary.words.assign(word="茶s"))
    assert "?s" in [text.get_text() for text in canvases(monkeypatch, summary, names)["top_words"].texts]


def test_a_misspelt_font_is_refused():
    with pytest.raises(UserError, match=r"report\.font.*Did you mean DejaVu Sans"):
        find_fonts("tea", "DejaVu Snas")


@pytest.mark.slow
def test_a_font_installed_after_matplotlibs_cache_was_made_is_found(monkeypatch):
    stale = [entry for entry in font_manager.fontManager.ttflist if "DejaVu" in entry.name]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", stale)
    assert find_fonts("价格", "noto serif cjk tc") == (("DejaVu Sans", "Noto Serif CJK TC"), "")


@pytest.mark.slow
def test_each_pdf_holds_the_names_and_the_notice_and_looks_like_its_png():
    summary, names = sample.summary(3), sample.names(3, ["价格与包装", "$5 or $6"])
    for figure in view_figures(summary, names, DEMO_NOTICE) + diagnostic_figures(
        replace(summary, notice=DEMO_NOTICE), 0.75
    ):
        text = subprocess.check_output(["pdftotext", "-", "-"], input=figure.pdf).decode()
        assert DEMO_NOTICE in text
        assert figure.name in ("sweep", "trace") or ("价格与包装" in text and "$5 or $6" in text)
        printed = subprocess.check_output(["pdftoppm", "-gray", "-r", "200"], input=figure.pdf)
        a, b = (
            np.ravel(Image.open(io.BytesIO(f)).convert("L").resize((60, 40))) for f in (printed, figure.png)
        )
        assert np.corrcoef(a, b)[0, 1] > 0.9
