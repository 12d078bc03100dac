"""A hand with a pen or a pencil, drawing on a printed page. Distances are in millimetres."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

PER_MM = 12  # the resolution of the simulated paper, about 300 dpi
_FINER = 2

# Each character is strokes through points of a 3 by 5 lattice, written as "xy".
_STROKES = {
    "0": "10 01 03 14 23 21 10",
    "1": "01 10 14",
    "2": "01 10 21 04 24",
    "3": "00 20 12 23 14 04",
    "4": "10 03 23, 22 24",
    "5": "20 00 02 12 23 14 04",
    "6": "20 01 03 14 23 12 03",
    "7": "00 20 14",
    "8": "20 10 01 23 14 03 21 20",
    "9": "21 10 01 12 21 24",
    "-": "02 22",
    ",": "13 04",
    "A": "04 10 24, 03 23",
    "B": "04 00 21 02 23 04",
    "C": "20 01 03 24",
    "D": "04 00 21 23 04",
    "E": "20 00 04 24, 02 12",
}
_SCRAWL = "02 04 14 22 24"


@dataclass
class Hand:
    paper: np.ndarray  # how much light it reflects, from 0 to 1; drawn on in place
    origin: tuple[float, float]  # of the sheet's frame on the paper
    random: np.random.Generator
    pencil: bool = False
    darkness: float = 0.85
    width: float = 0.45
    style: str = "fill"  # or "partial", "tick", "cross"
    aim: float = 0.2  # how far marks stray from the centre

    def mark(self, x, y, radius, strength=1.0, smudge=0.0):
        centre = np.array([x, y]) + self.random.normal(0, self.aim, 2).clip(-0.6, 0.6)
        if self.style == "tick":
            strokes = [np.array([(-0.7, -0.1), (-0.15, 0.6), (1.0, -1.1)]) * self.random.uniform(0.85, 1.25)]
        elif self.style == "cross":
            strokes = self._cross(self.random.uniform(0.65, 1.05))
        else:
            strokes = [self._shading()]
        self.draw([centre + stroke * radius for stroke in strokes], strength, smudge)

    def rub_out(self, x, y, radius, left=None):
        """A mark that was made and erased, leaving a share of its graphite as a smudge."""
        self.mark(x, y, radius, left or self.random.uniform(0.03, 0.3), smudge=0.3)

    def cross_out(self, x, y, radius):
        self.draw([(x, y) + stroke * radius for stroke in self._cross(self.random.uniform(1.4, 1.9))])

    def ring(self, x, y, radius):
        angles = self.random.uniform(0, 6) + np.linspace(0, 6.5, 20)
        self.draw([(x, y) + radius * self.random.uniform(1.4, 1.65) * np.c_[np.cos(angles), np.sin(angles)]])

    def stray(self, x, y):
        """The dot or short slip of a resting pen."""
        end = self.random.normal(0, self.random.choice([0.15, 1.5]), 2)
        self.draw([np.array([(x, y), np.add((x, y), end)])], self.random.uniform(0.4, 1))

    def write(self, character, x, y, strength=1.0, smudge=0.0):
        """One character, centred roughly on the point."""
        centre = np.array([x, y]) + self.random.normal(0, (0.25, 0.35))
        if character == ".":
            dot = centre + self.random.normal((0, 1.3), 0.1, (4, 2))
            return self.draw([dot], strength, smudge)
        size = self.random.uniform(0.85, 1.2) * np.array([1.1, 1.0])
        slant = np.array([[1, 0], [self.random.normal(-0.1, 0.08), 1]])
        strokes = [
            np.array([(int(point[0]) - 1, int(point[1]) - 2) for point in stroke.split()])
            for stroke in _STROKES.get(character, _SCRAWL).split(",")
        ]
        return self.draw([centre + (stroke * size) @ slant for stroke in strokes], strength, smudge)

    def cover(self, x, y, width, height, light=1.0):
        """Hides a rectangle, as a tear, a label or a blot does."""
        left, top = (np.add(self.origin, (x, y)) * PER_MM).astype(int)
        self.paper[top : top + round(height * PER_MM), left : left + round(width * PER_MM)] = light

    def draw(self, strokes, strength=1.0, smudge=0.0):
        strokes = [self.origin + stroke + self.random.normal(0, 0.07, stroke.shape) for stroke in strokes]
        points = np.concatenate(strokes)
        low = ((points.min(axis=0) - 1.5) * PER_MM).astype(int).clip(0)
        high = ((points.max(axis=0) + 1.5) * PER_MM).astype(int)
        patch = self.paper[low[1] : high[1], low[0] : high[0]]
        layer = Image.new("L", (patch.shape[1] * _FINER, patch.shape[0] * _FINER))
        pen, width = ImageDraw.Draw(layer), round(self.width * PER_MM * _FINER)
        for stroke in strokes:
            line = [tuple(point) for point in (stroke * PER_MM - low) * _FINER]
            pen.line(line, 255, width, joint="curve")
            for end in (line[0], line[-1]):
                pen.circle(end, width / 2, 255)
        cover = np.asarray(layer.reduce(_FINER).filter(ImageFilter.GaussianBlur(smudge * PER_MM))) / 255
        grain = self.random.normal(1, 0.25 if self.pencil else 0.06, cover.shape)
        pressure = self.darkness * strength * self.random.uniform(0.85, 1.1)
        patch *= 1 - (cover * grain * pressure).clip(0, 0.95)

    def _cross(self, size):
        turn = self._turn(self.random.normal(0, 0.1))
        return [np.array(line) * size @ turn for line in ([(-1, -1), (1, 1)], [(1, -1), (-1, 1)])]

    def _shading(self):
        """Back and forth across the bubble. A partial fill is smaller or has gaps."""
        partial = self.style == "partial"
        size = self.random.uniform(0.6, 0.9) if partial else self.random.uniform(0.85, 1.1)
        count = self.random.integers(5, 9) if partial else self.random.integers(12, 20)
        down = np.linspace(-0.95, 0.95, count)
        across = np.sqrt(1 - down**2) * (-1) ** np.arange(count)
        return np.c_[across, down] * size @ self._turn(self.random.uniform(0, np.pi))

    @staticmethod
    def _turn(angle):
        return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
