"""The look of every figure, and how one is saved."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from io import BytesIO
from itertools import product
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure as Canvas
from matplotlib.rcsetup import cycler
from PIL import Image

from pipeline.report.exhibits import Figure
from pipeline.report.fonts import BASE_FAMILY, common_letters

# One dark ink and greys, so that nothing is lost in grey print.
INK, TINT, GREY, RULE = "#1f4e79", "#c9d9e8", "#555555", "#dddddd"
BLAME = "#b3451e"  # its marks differ in shape too
WIDTH, PAGE_HEIGHT = 6.0, 8.0  # inches: a thesis's text block, less room for a caption
DPI = 200

STYLE = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=[INK, "black", GREY], linestyle=["-", "--", ":"]),
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "grid.color": RULE,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "text.hinting": "no_hinting",  # slow, and of no use at this resolution
    "pdf.fonttype": 42,  # some publishers refuse the default, Type 3
}


def style(families: Sequence[str] = (BASE_FAMILY,)) -> AbstractContextManager[None]:
    """Draw and finish figures inside `with style():`. The user's own matplotlib settings play no part."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    settings: Any = defaults | STYLE | {"font.family": [common_letters(), *families]}
    return matplotlib.rc_context(settings)


def new_figure(height: float) -> Canvas:
    return Canvas(figsize=(WIDTH, height), dpi=DPI)


def finish(canvas: Canvas, name: str, caption: str, notice: str = "") -> Figure:
    """Save as PDF and PNG, with no date in either. A notice takes the lowest 0.15 inches."""
    if notice:
        canvas.text(0.995, 0.03 / canvas.get_figheight(), notice, ha="right", va="bottom", size=7)
    canvas.set_dpi(DPI)
    pixels = FigureCanvasAgg(canvas)
    pixels.draw()
    image = Image.frombuffer("RGBA", pixels.get_width_height(), bytes(pixels.buffer_rgba()))
    canvas.savefig(pdf := BytesIO(), format="pdf", metadata={"CreationDate": None})
    return Figure(name, caption, pdf.getvalue(), _png(image))


def _png(image: Image.Image) -> bytes:
    """With a palette: a third of the size, and quicker to write."""
    file = BytesIO()
    image = image.convert("RGB").quantize(palette=_palette(), dither=Image.Dither.NONE)
    image.save(file, "PNG", dpi=(DPI, DPI), compress_level=3)
    return file.getvalue()


@cache
def _palette() -> Image.Image:
    """The blends of each ink with each ground, and of the grounds. Finding a figure's own is slow."""
    ramps = [*product(("white", TINT), (INK, BLAME, "black"), [28]), (INK, "black", 28)]
    ramps.append(("white", TINT, 6))  # Pillow matches colours roughly, and would take a finer step for white
    blends = np.concatenate([np.linspace(to_rgb(light), to_rgb(dark), steps) for light, dark, steps in ramps])
    palette = Image.new("P", (1, 1))
    palette.putpalette(
        np.round(255 * np.array([*blends, to_rgb(GREY), to_rgb(RULE)])).astype(np.uint8).tobytes()
    )
    return palette
