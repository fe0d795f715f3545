"""Place an output's numbers on the true run.

Those under one label are a series if they follow a column of the run. A number that is printed
once is looked for at the step where most of the others are.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from gdtutor.base.arrays import Indices
from gdtutor.descent.step_table import split_column_key
from gdtutor.teaching.marking.headings import meanings_of
from gdtutor.teaching.marking.matching import is_in_order
from gdtutor.teaching.marking.pasted.lines import Labelled, PrintedLine
from gdtutor.teaching.marking.readings import LAST_STEP
from gdtutor.teaching.marking.series import TrueSeries
from gdtutor.teaching.marking.traced.families import (
    FEWEST_DIGITS,
    Family,
    Place,
    Places,
    PrintedNumber,
    as_written,
    digits_in,
    families,
)
from gdtutor.teaching.marking.traced.following import SHORTEST_SEARCHED, SeriesFinder

_MOST_SINGLES, _FIRST_STEPS = 60, 4

Singles = dict[PrintedNumber, list[str]]  # with the columns that each may be in


class Tracer:
    def __init__(self, lines: Sequence[PrintedLine], series: TrueSeries) -> None:
        self._series, self._width = series, len(series.truth.parameters)
        own = (f for f in families(lines) if not (f[0].is_other_answer or f[0].item.is_part))
        # The most precise come first, to show how the steps are counted.
        self._families = sorted(own, key=digits_in, reverse=True)
        self._meanings = meanings_of({i.label for x in lines for i in x.items}, series.truth)

    def places(self, likely_steps: Collection[int]) -> Places:
        """Of the numbers that are on the run, and of those that are off it in a series that is."""
        finder, places, singles = SeriesFinder(self._series, self._keys), Places(), Singles()
        for family in self._families:
            places |= (found := finder.places(family))
            singles |= self._singles(family, found)
        singles = dict(list(singles.items())[:_MOST_SINGLES])
        last = max((place.step for place in places.values()), default=0)
        counts = [*(n.counts[0] for n in singles if n.counts), *likely_steps, last]
        near = np.add.outer(np.outer(counts, self._series.strides).ravel(), [0, 1, -1])
        near = near[near <= LAST_STEP].clip(0)
        places |= self._gathered(singles, np.append(near, range(_FIRST_STEPS)))
        # A short number may be at a likely step by chance, and belong with some that are not.
        short = {number for number in singles if digits_in([number]) < FEWEST_DIGITS}
        begun = {n.item for n in singles.keys() - short if n in places and places[n].step}
        if lost := {n for n in singles.keys() - places.keys() - short if n.item not in begun}:
            rest = {number: keys for number, keys in singles.items() if number in lost | short}
            found = self._gathered(rest, np.arange(self._series.last_searched + 1), True)
            is_result_placed = any(
                places[n].step > _FIRST_STEPS for n in singles.keys() & places.keys()
            )
            # Results are printed together, so one from another step must be no chance.
            is_sure = (self._series.is_telling(n.text, [at.key]) for n, at in found.items())
            places |= found if not is_result_placed or len(found) > 1 or any(is_sure) else {}
        # A result at the minimum may be round.
        rest = {n: singles[n] for n in singles if n not in places and self._may_be_round(n)}
        if rest and self._series.last_searched < self._series.horizon:
            places |= self._gathered(rest, np.array([self._series.last_searched]))
        stands_still = any(_stays_at_the_start(family, places) for family in self._families)
        return places if self._is_consistent(places) and not stands_still else {}

    def _keys(self, numbers: Family) -> list[str]:
        """A plain label allows only what it names. Precise numbers outweigh any other."""
        stage, name, is_plain, _is_link = self._meanings[numbers[0].item.label]
        is_vector = len(numbers[0].item.numbers) > 1
        if not (stage or is_vector or numbers[1:]) and numbers[0].is_whole:
            return []
        parts = {key: split_column_key(key) for key in self._series.main_keys}
        name = name if is_plain and not is_vector else ""
        named = [key for key, (s, n) in parts.items() if s == stage and name in ("", n)]
        is_bound = is_plain or (stage and digits_in(numbers) <= FEWEST_DIGITS)
        return named if is_bound else list(dict.fromkeys([*named, *parts]))

    def _may_be_round(self, number: PrintedNumber) -> bool:
        is_weight = self._meanings[number.item.label].stage == "after"
        return is_weight and "." in number.text and digits_in([number]) < FEWEST_DIGITS

    def _singles(self, family: Family, found: Places) -> Singles:
        """What a series leaves over, such as its result, and what is too short to be one."""
        items = {number.item for number in family}
        if len(family[0].item.numbers) > 2 * self._width + 1:
            return {}
        if keys := list(dict.fromkeys(place.key for place in found.values())):
            return {number: keys for number in family if number not in found}
        # A result may be printed again, with one number on each line.
        is_a_result = (
            len({number.text for number in family}) <= self._width < len(family) < 4 * self._width
        )
        is_short = (
            len(items) < 2 if family[0].counts else len(items) < SHORTEST_SEARCHED or is_a_result
        )
        return {number: self._keys([number]) for number in family if is_short}

    def _gathered(self, singles: Singles, steps: Indices, is_search: bool = False) -> Places:
        """Each time, at the step that has the most digits of those that are left."""
        fits = {number: dict(self._fits(number, keys, steps)) for number, keys in singles.items()}
        left = {number: np.any([*own.values()], axis=0) for number, own in fits.items() if own}
        places = Places()
        while left:
            digits = sum(digits_in([number]) * is_on for number, is_on in left.items())
            at, found = int(np.argmax(digits)), Places()
            for number in [number for number, is_on in left.items() if is_on[at]]:
                own = (cell for cell, is_on in fits[number].items() if is_on[at])
                cells = [Place(int(steps[at]) + shift, key) for shift, key in own]
                found[number] = min(cells, key=list(found.values()).count)
                del left[number]
            if self._is_no_chance(found, is_search):
                places |= found
                if is_search:  # the rest of a vector is of no other step
                    items = {number.item for number in found}
                    left = {n: is_on for n, is_on in left.items() if n.item not in items}
        return places

    def _fits(
        self, number: PrintedNumber, keys: list[str], steps: Indices
    ) -> Iterator[tuple[tuple[int, str], NDArray[np.bool_]]]:
        """The steps that it agrees with, for each column that it is in and each shift from them.

        A cost or a derivative may be printed one step from its weights.
        """
        written, allowed = as_written([number]), np.ones(len(steps), bool)
        if number.counts:
            near = number.counts[0] + np.arange(-1, 2)
            allowed = np.isin(steps, np.outer(near, self._series.strides))
        for key in keys:
            for shift in (0,) if key.startswith("after:") else (0, -1, 1):
                agreed = self._series.agrees(written, key, (steps + shift).clip(0))
                if not (number.overflows or number.counts):  # past its end, any vast number agrees
                    agreed &= steps <= self._series.truth.trace.last
                if (agreed := agreed & allowed & (steps + shift >= 0)).any():
                    yield (shift, key), agreed

    def _is_no_chance(self, found: Places, is_search: bool) -> bool:
        """A long run comes near most numbers, but seldom near two at one step."""
        is_named = any(self._meanings[number.item.label].stage for number in found)
        is_precise = digits_in(found) >= FEWEST_DIGITS
        if not is_search:
            return is_named or is_precise
        has_company = len({place.key for place in found.values()}) > 1
        if is_named or has_company or any(number.overflows for number in found):
            return is_precise
        return any(self._series.is_telling(n.text, [place.key]) for n, place in found.items())

    def _is_consistent(self, places: Places) -> bool:
        """Whether what is printed together is of one step, with the weights in their order."""
        steps = defaultdict[str, set[int]](set)
        vectors = defaultdict[tuple[Labelled, int], list[str]](list)
        lines = defaultdict[PrintedLine, list[Place]](list)
        for number in (n for family in self._families for n in family if n in places):
            step, key = place = places[number]
            lines[number.line] += [place] * bool(step)
            meaning = self._meanings[number.item.label]
            if key.startswith("after:") and (step or (meaning.is_plain and meaning.name)):
                steps[key].add(step)
                vectors[number.item, step].append(key)
        short = [item for item, _step in vectors if len(item.numbers) <= self._width]
        return (
            all(a <= b or b <= a for a, b in combinations(steps.values(), 2))
            and len(short) == len(set(short))  # a short vector is all of one step
            and all(map(_is_of_one_step, lines.values()))
            and all(is_in_order(keys, self._series.truth) for keys in vectors.values())
        )


def _stays_at_the_start(family: Family, places: Places) -> bool:
    """A program may print its start twice, but a loop that repeats it takes no steps."""
    found = [places[number] for number in family if number in places]
    is_repeated = len(found) > 2 * len({place.key for place in found})
    return is_repeated and all(place.step <= 1 for place in found) and _are_alike(family)


def _are_alike(family: Family) -> bool:
    return len({number.text for number in family}) <= len(family) // 3


def _is_of_one_step(line: list[Place]) -> bool:
    """Or of steps side by side. A line that has a column twice may hold any steps."""
    steps, keys = [place.step for place in line], {place.key for place in line}
    return len(keys) < len(line) or max(steps, default=0) - min(steps, default=0) <= 2
