"""The landscape: a curve with its tangent, or contours with the path."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from gdtutor.core.arrays import Floats
from gdtutor.core.landscape import Plane, contours, cost_curve, drawable, plane_around, thinned
from gdtutor.core.language import _, left_to_right
from gdtutor.core.numerals import brief
from gdtutor.core.progress import Progress, unwatched
from gdtutor.ui import theme
from gdtutor.ui.plots.caption import Key
from gdtutor.ui.plots.drawing import draw_contours, draw_path, with_equal_axes
from gdtutor.ui.plots.pane import Pane
from gdtutor.ui.session import Change, Session
from gdtutor.ui.view import Lazy
from gdtutor.ui.widgets import Choice, holding, note, row, toggle

_ZOOM_KEYS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}
_INSTANT_WORK = 20_000


class LandscapePane(Pane):
    follows = Change.CURSOR | Change.PINS | Change.HAND | Change.STYLE

    def __init__(self, session: Session) -> None:
        super().__init__(session, "landscapePlot", _("Landscape"))
        explanation = _("Give both axes the same scale, to see the valley's true shape")
        self._equal = toggle(_("Equal axes"), self._redraw, "equalAxes", explanation)
        self._solid = toggle(_("3-D"), self._redraw, "surface", _("Show the cost as a surface"))
        self.add_tools(self._equal, self._solid)
        self._pair = [
            Choice(name, title, {}, lambda key: self._redraw()).fitted()
            for name, title in (
                ("sliceX", _("Parameter across")),
                ("sliceY", _("Parameter upward")),
            )
        ]
        self._slice = holding(row(note(_("Slice")), *self._pair, None, margin=3))
        self.surface = Lazy(self._build_surface)
        self.surface.hide()
        self.body.insertWidget(1, self._slice)
        self.body.insertWidget(2, self.surface, 1)
        self._natural: Plane | None = None
        self._drawn: tuple[object, ...] = ()
        self._zoom, self._is_dragging = 1.0, False
        self._clicked_start: tuple[tuple[str, float], ...] | None = None
        self.plot.setCursor(Qt.CursorShape.CrossCursor)
        self.plot.setToolTip(
            _("Click or drag to choose the start. Scroll, or press + and −, to zoom.")
        )
        self.plot.pressed.connect(self._move_start)
        self.plot.dragged.connect(self._move_start)
        self.plot.released.connect(self._end_drag)
        self.plot.zoomed.connect(self._zoom_by)
        self.plot.keyed.connect(self._key)
        self.plot.reshaped.connect(self._keep_axes_equal, Qt.ConnectionType.QueuedConnection)

    @property
    def axes(self) -> tuple[int, ...]:
        if len(self.session.descent.parameters) == 1:
            return (0,)
        across, upward = (int(choice.currentData()) for choice in self._pair)
        return (across, upward)

    def refresh(self, change: Change) -> None:
        if change & (Change.MODEL | Change.STYLE):
            self._offer_parameters(change)
        if self._pair[0].currentIndex() == self._pair[1].currentIndex():
            self._pair[1].display(self._pair[1].itemData(0 if self._pair[0].currentIndex() else 1))
        is_solid = self._solid.isChecked() and len(self.axes) == 2
        for widget in (self.plot, self.caption):
            widget.setVisible(not is_solid)
        self.surface.setVisible(is_solid)
        self._equal.setVisible(len(self.axes) == 2 and not is_solid)
        self._slice.setVisible(len(self.session.descent.parameters) > 2 and not is_solid)
        if not is_solid:
            plane = self._plane(change)
            self._draw_ground(plane)
            with np.errstate(all="ignore"):
                self._draw_run(plane)

    def _offer_parameters(self, change: Change) -> None:
        symbols = self.session.table.symbols
        names = {str(symbol.index): symbol.text for symbol in symbols}
        for choice, default in zip(self._pair, (symbols[0], symbols[:2][-1]), strict=True):
            if choice.count() != len(names) or choice.itemText(0) != symbols[0].text:
                choice.offer(names)
                choice.display(str(default.index))
            choice.offer(names)
        self._solid.setVisible(len(symbols) > 1)
        if change & Change.MODEL:
            self._zoom, self._natural = 1.0, None
            self.caption.shrink()

    def _plane(self, change: Change) -> Plane:
        """The view holds still while the weights stay in it, and throughout a drag."""
        session, plane = self.session, self._natural
        if (
            plane is None
            or plane.axes != self.axes
            or (
                not self._is_dragging
                and (
                    (change & Change.RUN and not self._is_own_start())
                    or not plane.holds(session.weights)
                )
            )
        ):
            plane = plane_around(session.descent, self.axes, session.cursor)
        if len(session.weights) > 2 and session.descent.model.minimum is None:
            plane = replace(plane, through=np.nan_to_num(session.weights))
        self._natural = plane
        if self._zoom != 1:
            minimum = session.descent.model.minimum
            focus = minimum.values[list(plane.axes)] if minimum else (plane.low + plane.high) / 2
            low, high = (focus + self._zoom * (end - focus) for end in (plane.low, plane.high))
            plane = replace(plane, low=low, high=high)
        if self._equal.isChecked() and len(plane.axes) == 2:
            plane = with_equal_axes(plane, self.plot)
        return plane

    def _is_own_start(self) -> bool:
        return self.session.experiment.start == self._clicked_start

    def _draw_ground(self, plane: Plane) -> None:
        objective, plot = self.session.descent.objective, self.plot
        names = {
            s.index: f"{s.text} ({s.feature})" if s.feature else s.text
            for s in self.session.table.symbols
        }
        plot.label(
            names[plane.axes[0]], names[plane.axes[1]] if len(plane.axes) == 2 else _("cost J")
        )
        held = np.delete(plane.through, plane.axes)
        ground = (objective, plane.axes, *plane.low, *plane.high, *held)
        if ground == self._drawn:
            return
        if ground[:2] != self._drawn[:2]:
            plot.still.clear()
        self._drawn = ground
        if len(plane.axes) == 2:
            plot.show_range(plane.low[0], plane.high[0], plane.low[1], plane.high[1])

        def survey(progress: Progress) -> list[Floats]:
            if len(plane.axes) == 2:
                return contours(objective, plane, progress)
            return [np.column_stack(cost_curve(objective, plane))]

        def arrive(lines: list[Floats]) -> None:
            plot.still.clear()
            if len(plane.axes) == 2:
                draw_contours(plot.still, lines)
            else:
                plot.still.line(lines[0], theme.colours().cost, 2)
                plot.show_range(plane.low[0], plane.high[0], *self._heights(lines[0][:, 1]))

        self.session.runner.drop(self)
        is_quick = objective.is_quadratic or (objective.work < _INSTANT_WORK and not len(held))
        if is_quick:
            arrive(survey(unwatched))
        else:
            self.session.runner.start(self, survey, arrive)

    def _heights(self, costs: Floats) -> tuple[float, float]:
        """The part of the curve that matters: a pole or a steep wall must not flatten the rest."""
        costs = costs[np.isfinite(costs)]
        if not len(costs):
            return 0, 1
        low, tenth, most = np.quantile(costs, [0, 0.05, 0.8])
        low = max(low, tenth - 2 * (most - tenth))
        start = np.nan_to_num(drawable(self.session.descent.trace.costs[:1]), nan=most)[0]
        high = (
            costs.max()
            if self.session.descent.objective.is_quadratic
            else max(most, start + 0.2 * (start - low))
        )
        low = min(low, start)
        return low - 0.1 * (high - low), high + 0.04 * (high - low)

    def _on_plot(self, plane: Plane, weights: Floats, costs: Floats | None = None) -> Floats:
        if len(plane.axes) == 2:
            return weights[:, plane.axes]
        heights = self.session.descent.objective.costs(weights) if costs is None else costs
        return np.column_stack([weights[:, 0], heights])

    def _draw_run(self, plane: Plane) -> None:
        session, colours, live = self.session, theme.colours(), self.plot.live
        descent, steps = session.descent, thinned(session.cursor, 200)
        live.clear()
        path = self._on_plot(plane, descent.trace.weights[steps], descent.trace.costs[steps])
        named = {symbol.index: symbol.text for symbol in session.table.symbols}
        place = ", ".join(f"{named[j]} = {brief(session.weights[j])}" for j in plane.axes)
        keys = [Key(left_to_right(place), colours.weight, "o")]
        if len(plane.axes) == 1 and not session.by_hand:
            keys += self._draw_tangent(plane)
        minimum = descent.model.minimum
        if minimum and minimum.is_reached and not session.by_hand:
            star = self._on_plot(plane, minimum.values[None], np.array([minimum.cost]))
            live.dots(star, colours.text, 15, "star")
            keys.append(
                Key(
                    _("normal equation") if descent.model.solution else _("minimum"),
                    colours.text,
                    "star",
                )
            )
        for pin, colour, shape in self.pins():
            if pin.descent.experiment.problem == session.experiment.problem:
                pinned = thinned(pin.last, 200)
                trace = pin.descent.trace
                other = self._on_plot(plane, trace.weights[pinned], trace.costs[pinned])
                live.line(other, colour, 1)
                live.dots(other[-1:], colour, 9, shape)
        draw_path(live, path, colours.weight)
        written = session.learner_path
        if session.by_hand and written is not None and written.shape[1:] == session.weights.shape:
            theirs = self._on_plot(plane, written)
            live.line(theirs, colours.others[0], 1.5, dashed=True)
            live.dots(theirs, colours.others[0], 10, "d", hollow=True)
            keys.append(Key(_("your working"), colours.others[0], "d", hollow=True))
        if len(named) > 2:
            at_best = _("Other parameters are held at their best values.")
            keys.append(
                Key(at_best if minimum else _("Other parameters are held at this step's values."))
            )
        if not plane.holds(session.weights):
            keys.append(Key(_("The path has left the picture.")))
        self.caption.display(keys)
        self.plot.setAccessibleDescription(
            _(
                "The cost's landscape. After {n} steps the path is at {place}.",
                n=session.cursor,
                place=place,
            )
        )

    def _draw_tangent(self, plane: Plane) -> list[Key]:
        """Where the table's current row took its derivative."""
        descent, step = self.session.descent, self.session.cursor
        w, cost = descent.trace.weights[max(step - 1, 0)], descent.trace.costs[max(step - 1, 0)]
        slope = descent.trace.gradients[step, 0] if step else descent.objective.gradient(w)[0]
        if not np.isfinite([slope, cost]).all():
            return []
        reach = 0.16 * (plane.high[0] - plane.low[0]) * np.array([-1, 1])
        colour = theme.colours().derivative
        self.plot.live.line(np.column_stack([w[0] + reach, cost + slope * reach]), colour, 2)
        return [Key(_("slope {slope} at {w}", slope=brief(slope), w=brief(w[0])), colour, "line")]

    def _build_surface(self) -> QWidget:
        from gdtutor.ui.coach.surface import SurfaceView

        return SurfaceView(self.session, lambda: self.axes)

    def _redraw(self) -> None:
        self.refresh(Change.CURSOR)

    def _keep_axes_equal(self) -> None:
        if self._equal.isChecked() and self.isVisible():
            self._redraw()

    def _move_start(self, point: Floats) -> None:
        self._is_dragging = True
        names = [self.session.descent.parameters[axis] for axis in self.axes]
        start = dict(self.session.draft.start) | dict(zip(names, point.tolist(), strict=False))
        self._clicked_start = tuple(start.items())
        self.session.edit("drag start", start=self._clicked_start)

    def _end_drag(self) -> None:
        self._is_dragging = False
        self.session.history.end_gesture()

    def _zoom_by(self, factor: float) -> None:
        self._zoom = min(max(self._zoom * factor, 1e-4), 1e3)
        self._redraw()

    def _key(self, event: QKeyEvent) -> None:
        if factor := _ZOOM_KEYS.get(Qt.Key(event.key())):
            event.accept()
            self._zoom_by(factor)
