from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from pipeline.report.drawing import Drawing
from pipeline.report.plotting import BLAME, GREY, INK, RULE, TINT, finish, style


def test_a_png_is_on_pure_white_and_keeps_the_colours_that_were_drawn():
    with style():
        drawing = Drawing(1)
        drawing.shapes([[(0.2, 0.2), (2, 0.2), (2, 0.8), (0.2, 0.8)]], TINT)
        drawing.circles(np.array([[3, 0.5], [3.2, 0.5]]), np.array([0.3, 0.3]))
        for row, ink in enumerate(("black", INK, BLAME, GREY, RULE)):
            drawing.write(1.5, 0.2 + 0.15 * row, "across the edge of a bar", color=ink)
        saved = np.array(Image.open(BytesIO(finish(drawing.canvas, "", "").png)).convert("RGB"), int)
        (pixels := FigureCanvasAgg(drawing.canvas)).draw()
    drawn = np.array(pixels.buffer_rgba(), int)[..., :3]
    assert (saved[(drawn == 255).all(axis=2)] == 255).all()
    assert np.abs(saved - drawn).max() <= 12
