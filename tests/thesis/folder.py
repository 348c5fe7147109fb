"""Write a thesis folder from made-up results, through the stage itself."""

import re
from functools import cache
from io import BytesIO

import docx
import numpy as np

from pipeline.config.load import settings_from
from pipeline.report.exhibits import Figure
from pipeline.report.plotting import finish, new_figure
from pipeline.report.tables import as_demo, view_tables
from pipeline.report.thesis.appendix import theory_appendix
from pipeline.runner.stage import Job
from pipeline.stages.chain import versions
from pipeline.stages.thesis import SECTIONS, thesis
from tests.report import sample

AWKWARD = (*sample.AWKWARD, "{=1+1} bell\x07 ¶ [@blei2003] *x* {{ n }} \x001\x00")


@cache
def appendix():
    return theory_appendix(np.array([0.31, 0.22, 0.13, 0.04]), factors_fitted=True, demo=False)


@cache
def blank_figure():
    return finish(new_figure(0.5), "", "", demo=False)


def write_thesis(folder, summaries=None, names=None, settings=None, data=sample.DESCRIPTION, demo=False):
    """Returns the job. The files are in folder/thesis."""
    summaries = {each.view: each for each in summaries or [sample.summary(6)]}
    names = {view: names or sample.names(len(each.topics)) for view, each in summaries.items()}
    tables, figures = {}, {}
    for view, each in summaries.items():
        tables[view] = tuple(as_demo(t) if demo else t for t in view_tables(each, names[view], 0.6))
        drawn = ["trace", "top_words", "topic_map", *["sweep"] * each.selection.swept, *each.findings.tables]
        figures[view] = tuple(Figure(name, name, blank_figure().pdf, blank_figure().png) for name in drawn)
    job, checked = Job("", folder, folder, 1, ""), settings_from(settings or {})
    sections = [getattr(checked, section) for section in SECTIONS]
    none = dict.fromkeys(summaries, ())
    thesis.work(job, data, summaries, names, tables, none, figures, appendix(), demo, versions(), *sections)
    return job


def word_file(folder):
    return docx.Document(BytesIO((folder / "thesis/chapter.docx").read_bytes()))


def prose(folder):
    return "\n".join(paragraph.text for paragraph in word_file(folder).paragraphs)


def definitions(folder):
    """{(kind, key, number's name): LaTeX}"""
    text = (folder / "thesis/numbers.tex").read_text(encoding="utf-8")
    found = re.findall(r"^\\rtdefine\{(\w+)\}\{([^{}]*)\}\{([\w.]+)\}\{(.*)\}$", text, re.MULTILINE)
    return {entry[:3]: entry[3] for entry in found}
