"""The question that a learner writes around a program's output."""

import re
from collections.abc import Collection

from gdtutor.teaching.marking.pasted.equations import equations_in
from gdtutor.teaching.marking.pasted.labelled import labelled_lines
from gdtutor.teaching.marking.pasted.lines import items_of
from gdtutor.teaching.marking.vocabulary import names_run

_MOST_LINES = 200
_FEWEST_WORDS = 7


def without_sentences(text: str, rate: float, parameters: Collection[str]) -> str:
    """One may hold a result if it has decimals other than α, or names one of the run's numbers."""
    lines = text.split("\n")
    if len(lines) > _MOST_LINES or any(equations_in(text)):
        return text

    def is_a_sentence(line: str) -> bool:
        decimals = {
            float(own.replace(",", "."))
            for own in re.findall(r"[0-9]+(?:\.|(?<=\b0),)[0-9]+", line)
        }
        is_long = len(re.findall(r"[^\W\d]{2,}[,.]? (?=[^\W\d])", line)) >= _FEWEST_WORDS
        if not (is_long and decimals <= {rate}):
            return False
        ends = (" ".join(item.label.split()[-2:]) for item in items_of(labelled_lines(line)))
        return not any(names_run(end, parameters) for end in ends)

    return "\n".join(line for line in lines if not is_a_sentence(line))
