"""The arithmetic behind every number, as a teacher would write it."""

from gdtutor.teaching.working.cells import cell_working, step_working
from gdtutor.teaching.working.inputs import prediction_working, scaling_working
from gdtutor.teaching.working.lines import Grid, Line, Span, Working

__all__ = [
    "Grid",
    "Line",
    "Span",
    "Working",
    "cell_working",
    "prediction_working",
    "scaling_working",
    "step_working",
]
