"""numbers.tex, the Word file and the workbook."""

import re
import time
import zipfile
from dataclasses import replace

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from python_calamine import CalamineWorkbook

from pipeline.report.tables import data_tables, view_tables
from pipeline.report.thesis.omml import omml
from pipeline.report.thesis.references import bibtex, citation
from tests.report import sample
from tests.thesis.folder import AWKWARD, definitions, word_file, write_thesis

SUMMARIES = [sample.summary(6), sample.summary(6, "factors")]
NAMES = sample.names(6, AWKWARD, theme=["Taste & smell", "Taste & smell", "", "", "", ""])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    write_thesis(folder, SUMMARIES, NAMES)
    return folder


def read(folder, name):
    return (folder / "thesis" / name).read_text(encoding="utf-8")


def test_numbers_are_keyed_by_name(folder):
    defined, sizes = definitions(folder), SUMMARIES[0].topics["size"]
    assert defined["review", "run", "excluded"] == "200"
    assert defined["review", "run", "first_date"] == "1 January 2000"
    assert defined["topic", "=1+1", "number"] == "3"
    assert defined["factor", "=1+1", "share"] == f"{100 * sizes[2]:.1f}\\%"
    assert defined["topic", "=1+1", "star_effect"] == "\\ensuremath{-}0.100"
    assert defined["topictheme", "Taste & smell", "share"] == f"{100 * (sizes[0] + sizes[1]):.1f}\\%"


def test_a_provisional_key_does_not_outlive_its_fit(folder, tmp_path):
    refit = replace(SUMMARIES[0], topics=SUMMARIES[0].topics.assign(size=1 / 6))
    write_thesis(tmp_path, [refit], NAMES)
    before, after = (
        {key for kind, key, _ in definitions(run) if kind == "topic"} for run in (folder, tmp_path)
    )
    assert len(before) == len(after) == 6
    assert len(before & after) == len(AWKWARD)
    assert "Subject F5" not in before


def test_every_table_is_in_word_latex_and_the_workbook(folder):
    expected = {f"data-{table.name}": table for table in data_tables(sample.DESCRIPTION)}
    for summary in SUMMARIES:
        expected |= {f"{summary.view}-{table.name}": table for table in view_tables(summary, NAMES, 0.6)}
    assert set(re.findall(r"\\input\{\\rtfolder tables/(.+)\}", read(folder, "chapter.tex"))) == set(expected)
    assert set(CalamineWorkbook.from_path(folder / "thesis/tables.xlsx").sheet_names) == set(expected)
    in_word = [
        [[cell.text for cell in row.cells] for row in table.rows][1:] for table in word_file(folder).tables
    ]
    for table in expected.values():
        assert [[re.sub("[\0\a]", " ", cell) for cell in row] for row in table.cells()] in [
            [[cell.replace("−", "-") for cell in row] for row in rows] for rows in in_word
        ]


def test_every_exhibit_is_placed_once_and_mentioned(folder):
    body = word_file(folder).element.body
    bookmarks = body.xpath("//w:bookmarkStart/@w:name")
    mentioned = {code.split()[1] for code in body.xpath("//w:instrText/text()") if code.startswith(" REF")}
    assert len(bookmarks) == len(set(bookmarks))
    assert mentioned <= set(bookmarks)
    assert {name for name in bookmarks if not name.startswith("equ")} <= mentioned
    assert len(word_file(folder).inline_shapes) == 2 * 9 + 5


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_names_stay_text_in_the_workbook(folder):
    path = folder / "thesis/tables.xlsx"
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_name("topics-prevalence").to_python()[3:]
    assert [row[header.index("label")] for row in rows[:4]] == list(sample.AWKWARD)
    assert [row[header.index("share")] for row in rows] == pytest.approx(list(SUMMARIES[0].topics["size"]))
    with zipfile.ZipFile(path) as archive:
        sheets = b"".join(archive.read(name) for name in archive.namelist() if "worksheets/" in name)
    assert b"<f" not in sheets and b"hyperlink" not in sheets


def test_a_later_run_gives_the_same_bytes(folder, tmp_path):
    time.sleep(2.1)  # a zip file's clock ticks every two seconds
    write_thesis(tmp_path, SUMMARIES, NAMES)
    first, second = ({f.name: f.read_bytes() for f in run.rglob("*.*")} for run in (folder, tmp_path))
    assert {"chapter.docx", "tables.xlsx"} < first.keys()
    assert first == second


def test_the_bibliography_holds_exactly_what_is_cited(folder):
    cited = re.findall(r"\\rtcite\{(.+?)\}", read(folder, "chapter.tex") + read(folder, "appendix.tex"))
    assert re.findall(r"@\w+\{(.+),", read(folder, "references.bib")) == sorted(set(cited))
    assert r"author = {{\v R}eh{\r u}{\v r}ek, Radim and Sojka, Petr}" in bibtex("rehurek2010")
    assert citation("blei2003") == "(Blei et al., 2003)"


def test_mathematics_keeps_its_structure_in_word():
    math = parse_xml(f"<w:p {nsdecls('w', 'm')}>" + omml(r"\sum_{k=1}^K \frac{x^2_k}{\beta} - 1") + "</w:p>")

    def text(path):
        return "".join(math.xpath(f"m:oMath/{path}//m:t/text()"))

    assert (text("m:nary/m:sub"), text("m:nary/m:sup"), text("m:r")) == ("k=1", "K", "−1")
    assert text("m:nary/m:e/m:f/m:den") == "β"
    assert [text(f"m:nary/m:e/m:f/m:num/m:sSubSup/m:{part}") for part in ("e", "sub", "sup")] == list("xk2")
