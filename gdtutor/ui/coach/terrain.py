"""A small landscape with finished paths on it, for the comparisons."""

from dataclasses import dataclass

import numpy as np

from gdtutor.core.arrays import Floats
from gdtutor.core.descent import Descent
from gdtutor.core.landscape import Plane, contours, cost_curve, drawable, thinned
from gdtutor.core.language import _
from gdtutor.core.notation import symbols
from gdtutor.core.progress import Progress
from gdtutor.ui import theme
from gdtutor.ui.plots.drawing import draw_contours
from gdtutor.ui.plots.plot import Plot


@dataclass(frozen=True, eq=False)
class Terrain:
    """Contours over two parameters, or the cost's curve over one."""

    descent: Descent
    plane: Plane
    lines: list[Floats]

    @classmethod
    def survey(cls, descent: Descent, plane: Plane, progress: Progress) -> "Terrain":
        if len(plane.axes) == 2:
            return cls(descent, plane, contours(descent.objective, plane, progress))
        return cls(descent, plane, [np.column_stack(cost_curve(descent.objective, plane))])

    def draw(self, plot: Plot) -> None:
        plane, model, colours = self.plane, self.descent.model, theme.colours()
        names = {s.index: s.text for s in symbols(model, self.descent.experiment.style.notation)}
        plot.still.clear()
        if len(plane.axes) == 2:
            plot.label(names[plane.axes[0]], names[plane.axes[1]])
            plot.show_range(plane.low[0], plane.high[0], plane.low[1], plane.high[1])
            draw_contours(plot.still, self.lines)
        else:
            heights = self.lines[0][:, 1]
            heights = heights[np.isfinite(heights)]
            low, high = (heights.min(), heights.max()) if len(heights) else (0, 1)
            plot.label(names[0], _("cost J"))
            plot.show_range(plane.low[0], plane.high[0], low - 0.08 * (high - low), high)
            plot.still.line(self.lines[0], colours.cost, 2)
        if model.minimum and model.minimum.is_reached:
            star = self._points(model.minimum.values[None], np.array([model.minimum.cost]))
            plot.still.dots(star, colours.text, 15, "star")

    def path(self, descent: Descent, last: int) -> Floats:
        """A runaway is drawn only until it leaves: after that it would scribble over the rest."""
        steps, plane = thinned(min(last, descent.trace.last), 200), self.plane
        offsets = np.abs(descent.trace.weights[steps][:, plane.axes] - (plane.low + plane.high) / 2)
        if len(gone := np.flatnonzero(~np.all(offsets <= plane.high - plane.low, axis=1))):
            steps = steps[: gone[0] + 1]
        return self._points(descent.trace.weights[steps], descent.trace.costs[steps])

    def _points(self, weights: Floats, costs: Floats) -> Floats:
        axes = self.plane.axes
        return drawable(weights[:, axes] if len(axes) == 2 else np.column_stack([weights, costs]))
