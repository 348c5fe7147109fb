from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pipeline.runner.stage import Job, stage
from pipeline.stages.analyse import analyse
from pipeline.stages.answers import answers
from pipeline.stages.checks import checks
from pipeline.stages.coverage import coverage
from pipeline.stages.describe import describe
from pipeline.stages.diagnostics import diagnostics
from pipeline.stages.figures import figures
from pipeline.stages.mentions import mentions
from pipeline.stages.name import name
from pipeline.stages.samples import samples
from pipeline.stages.tables import tables
from pipeline.stages.theory import theory

if TYPE_CHECKING:
    from pipeline.findings.aspect_study import Mentioned
    from pipeline.findings.results import Description, ViewSummary
    from pipeline.findings.samples import Sample
    from pipeline.names.naming import Names
    from pipeline.report.check import Check
    from pipeline.report.exhibits import Figure, Table
    from pipeline.report.roster import Answers
    from pipeline.report.thesis.document import Block

SECTIONS = ("subset", "text", "words", "model", "factors", "sweep", "report")  # those the method describes


@stage(
    needs=[
        describe,
        answers,
        analyse,
        name,
        tables,
        diagnostics,
        figures,
        samples,
        mentions.of("aspects"),
        theory,
        checks,
        coverage.of("aspects"),
    ],
    reads=["versions", *SECTIONS],
    slow_imports=["pipeline.report.thesis.folder"],
)
def thesis(
    job: Job,
    data: Description,
    found: dict[str, Answers],
    summaries: dict[str, ViewSummary],
    names: dict[str, Names],
    view_tables: dict[str, tuple[Table, ...]],
    fit_figures: dict[str, tuple[Figure, ...]],
    named_figures: dict[str, tuple[Figure, ...]],
    drawn: dict[str, Sample],
    mentioned: Mentioned,
    appendix: tuple[Block, ...],
    verdicts: tuple[Check, ...],
    crossed: Answers | None,
    versions: dict[str, str],
    *sections: Any,
) -> None:
    """Write the chapter for LaTeX and Word. A name that has lost its topic gets no macros."""
    job.blockers.extend(f"In {view}: {message}" for view in names for message in names[view].unattached)
    from pipeline.report.thesis.folder import Material, thesis_files
    from pipeline.report.thesis.views import View, by_name

    views = [
        View(
            own,
            summaries.get(view),
            by_name(view_tables[view], view),
            by_name(fit_figures.get(view, ()) + named_figures[view], view),
            drawn[view],
        )
        for view, own in found.items()
    ]
    settings = dict(zip(SECTIONS, sections, strict=True))
    files, letters = thesis_files(
        Material(data, views, mentioned.codebook, crossed, verdicts, appendix, settings, versions)
    )
    for path, content in files.items():
        job.write(f"thesis/{path}", content)
    if letters:
        job.notes.append(
            f"The chapter holds letters that pdfLaTeX cannot print, such as {letters[:5]}. "
            "Compile it with XeLaTeX or LuaLaTeX."
        )
