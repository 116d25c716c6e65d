"""Lines as cells, and the characters that draw them."""

from collections.abc import Iterable

from msgspec import Struct

Point = tuple[int, int]

UP, RIGHT, DOWN, LEFT = 1, 2, 4, 8
LEVEL = LEFT | RIGHT
STEPS = {UP: (0, -1), RIGHT: (1, 0), DOWN: (0, 1), LEFT: (-1, 0)}
OPPOSITE = {UP: DOWN, RIGHT: LEFT, DOWN: UP, LEFT: RIGHT}
ARROWS = {UP: "▲", RIGHT: "▶", DOWN: "▼", LEFT: "◀"}

# Indexed by the four arms as digits in base 3, from UP: absent, light or heavy.
_JUNCTIONS = " ╵╹╶╰┖╺┕┗╷│╿╭├┞┍┝┡╻╽┃┎┟┠┏┢┣╴╯┚─┴┸╼┶┺╮┤┦┬┼╀┮┾╄┒┧┨┰╁╂┲╆╊╸┙┛╾┵┹━┷┻┑┥┩┭┽╃┯┿╇┓┪┫┱╅╉┳╈╋"
_PATTERNS = {"": {}, "dashed": str.maketrans("─│━┃", "╌╎╍╏"), "dotted": str.maketrans("─│━┃", "┈┊┉┋")}


class Frame(Struct, frozen=True):
    top: str
    side: str
    bottom: str
    exits: dict[int, str]
    """By the direction in which a wire leaves."""


LIGHT = Frame("╭─╮", "│", "╰─╯", {UP: "┴", RIGHT: "├", DOWN: "┬", LEFT: "┤"})
HEAVY = Frame("┏━┓", "┃", "┗━┛", {UP: "┻", RIGHT: "┣", DOWN: "┳", LEFT: "┫"})
DOUBLE = Frame("╔═╗", "║", "╚═╝", {UP: "╧", RIGHT: "╟", DOWN: "╤", LEFT: "╢"})


def junction(arms: int, heavy: int = 0, pattern: str = "") -> str:
    """The character with these arms, of which those in `heavy` are thick."""
    character = _JUNCTIONS[sum(3**place * (bool(arms & arm) + bool(heavy & arm)) for place, arm in enumerate(STEPS))]
    return character.translate(_PATTERNS[pattern])


class Stroke:
    """The line of one bundle: a tree of cells, each with the arms that lead to its neighbours."""

    def __init__(self) -> None:
        self.arms: dict[Point, int] = {}
        self.ends: dict[str, Point] = {}
        """The cell beside each box that it meets."""
        self.arrows: dict[Point, str] = {}

    def line(self, start: Point, end: Point) -> None:
        (x, y), end = sorted((start, end))
        arm = RIGHT if y == end[1] else DOWN
        step_x, step_y = STEPS[arm]
        while (x, y) != end:
            self.add((x, y), arm)
            x, y = x + step_x, y + step_y
            self.add((x, y), OPPOSITE[arm])

    def add(self, point: Point, arm: int) -> None:
        self.arms[point] = self.arms.get(point, 0) | arm

    def between(self, key: str, others: Iterable[str]) -> dict[Point, int]:
        """The arms on the way from one box to the others."""
        start = self.ends[key]
        back = self._ways_back(start)
        found = {start: self._outer_arm(start)}
        for point in (self.ends[other] for other in others):
            arm = self._outer_arm(point)
            while point not in found:
                found[point] = arm | back[point]
                point, arm = _moved(point, back[point]), OPPOSITE[back[point]]
            found[point] |= arm
        return found

    def _ways_back(self, start: Point) -> dict[Point, int]:
        back = {start: 0}
        queue = [start]
        for x, y in queue:
            arms = self.arms[x, y]
            for arm, (step_x, step_y) in STEPS.items():
                if arms & arm and (point := (x + step_x, y + step_y)) not in back and point in self.arms:
                    back[point] = OPPOSITE[arm]
                    queue.append(point)
        return back

    def _outer_arm(self, end: Point) -> int:
        return sum(arm for arm in STEPS if self.arms[end] & arm and _moved(end, arm) not in self.arms)


def _moved(point: Point, arm: int) -> Point:
    return point[0] + STEPS[arm][0], point[1] + STEPS[arm][1]
