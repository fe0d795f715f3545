"""The controls that a lesson can point at, by their names in the window."""

from typing import NamedTuple


class Control(NamedTuple):
    section: str = ""  # the part of Set-up that it is in, which the lesson borrows
    tab: str = ""  # or else the tab that it is in
    page: str = ""  # and the page of that tab


def _all(names: str, **where: str) -> dict[str, Control]:
    return dict.fromkeys(names.split(), Control(**where))


CONTROLS = {
    **_all("stepButton backButton playButton runButton resetButton byHandButton exportButton"),
    **_all("stepSlider landscapePlot costPlot fitPlot logScale equalAxes surface costAxis"),
    **_all("formula target cost", section="problem"),
    **_all("features newFeature degree bias scaling ranges", section="features"),
    **_all("rate start-w start-b start-x start-y steps epsilon", section="descent"),
    **_all("optimizer batch split l2 rounding", section="more"),
    **_all("stepTable decimals notation", tab="Steps"),
    **_all("dataTable", tab="Data"),
    **_all("pinButton", tab="Runs", page="pinned"),
    **_all("ratePage scalingPage racePage", tab="Runs"),
    **_all("rateTable", tab="Runs", page="rate"),
    **_all("working", tab="Working"),
    **_all("stepMatrices examplesAsColumns", tab="Matrices", page="step"),
    **_all("normalEquation", tab="Matrices", page="normal"),
    **_all("bench benchA benchB benchOperation", tab="Matrices", page="bench"),
    **_all("race raceSize", tab="Matrices", page="race"),
    **_all("modelDiagram", tab="Model", page="diagram"),
    **_all("weightsTable", tab="Model", page="weights"),
    **_all("prediction", tab="Model", page="predict"),
    **_all("scoresTable revealTest", tab="Model", page="scores"),
    **_all("degreePlot adoptDegree", tab="Model", page="degrees"),
}

# The session knows nothing of these, so a lesson reads them from the window.
BUTTONS = ("race", "ranges", "ratePage", "scalingPage", "racePage")
SWITCHES = ("logScale", "equalAxes", "surface", "examplesAsColumns")
FIELDS = ("benchA", "benchB")
CHOICES = {
    "costAxis": ("updates", "passes", "examples"),
    "benchOperation": ("sum", "difference", "elementwise", "dot", "product", "transpose"),
    "raceSize": ("10", "1000", "100000", "1000000"),
}
