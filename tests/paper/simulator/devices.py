"""Printers, scanners and phones: everything that happens between a sheet's PDF and its picture."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tests.paper.simulator.pens import PER_MM


@dataclass(frozen=True)
class Capture:
    dpi: float = 200  # at the sheet
    shrink: float = 1.0  # by the printer
    turn: float = 0  # degrees
    perspective: float = 0  # how much narrower the far edge is than the near one
    curl: float = 0  # millimetres by which the paper bends out of true
    surround: float = 0  # the share of the picture's sides that is desk
    shading: float = 0  # the share of the light that is lost across the page
    shadow: float = 0  # the same under the edge of a shadow
    blur: float = 0.06  # millimetres
    noise: float = 2  # grey levels
    gamma: float = 1
    exposure: float = 0.97  # above 1, paper and light pencil burn out to white
    show_through: float = 0  # of print on the back
    specks: int = 0
    quality: int = 80  # JPEG
    threshold: float | None = None  # makes it black and white


def office_scanner(random):
    """Ordinary scan quality: a sheet feeder in grey at 200 dpi."""
    return Capture(
        shrink=random.choice([1, random.uniform(0.88, 0.98)]),
        turn=random.choice([0, 90, 180, 270], p=[0.6, 0.05, 0.3, 0.05]) + random.normal(0, 1.5),
        curl=random.uniform(0, 0.4),
        shading=random.uniform(0, 0.1),
        blur=random.uniform(0.04, 0.11),
        noise=random.uniform(1, 5),
        gamma=random.uniform(0.8, 1.4),
        exposure=random.uniform(0.88, 1.06),
        show_through=random.choice([0, random.uniform(0.01, 0.06)]),
        specks=random.integers(0, 25),
        quality=random.integers(50, 90),
    )


def phone(random):
    """A sheet on a desk, photographed by hand in a lit room."""
    return Capture(
        dpi=random.uniform(160, 260),
        shrink=random.choice([1, random.uniform(0.88, 0.98)]),
        turn=random.choice([0, 90, 180, 270]) + random.normal(0, 6),
        perspective=random.uniform(0, 0.18),
        curl=random.uniform(0.2, 1.1),
        surround=random.uniform(0.03, 0.2),
        shading=random.uniform(0.1, 0.4),
        shadow=random.choice([0, random.uniform(0.15, 0.4)]),
        blur=random.uniform(0.07, 0.16),
        noise=random.uniform(2, 6),
        gamma=random.uniform(0.8, 1.3),
        exposure=random.uniform(0.7, 1),
        show_through=random.choice([0, random.uniform(0.01, 0.04)]),
        specks=random.integers(0, 10),
        quality=random.integers(65, 92),
    )


def capture(paper, how, random):
    """The bytes of a JPEG, or of a TIFF if it is black and white."""
    sheet = Image.fromarray(
        (paper * (1 - how.show_through * (1 - paper[:, ::-1])) * 235 + 20).astype(np.uint8)
    )
    dust = ImageDraw.Draw(sheet)
    for _ in range(how.specks):
        centre = tuple(random.uniform(0, 1, 2) * sheet.size)
        dust.circle(centre, random.uniform(0.04, 0.16) * PER_MM, int(random.integers(40, 180)))
    # The second term is the area that one pixel of the sensor gathers light from.
    blur = np.hypot(how.blur, 0.29 * 25.4 / how.dpi) / how.shrink
    picture = _project(sheet.filter(ImageFilter.GaussianBlur(float(blur * PER_MM))), how, random)
    light = np.asarray(picture, dtype=np.float32) / 255 * _lighting(picture.size, how, random)
    light = light**how.gamma * (255 * how.exposure) + how.noise * random.standard_normal(
        light.shape, np.float32
    )
    file = io.BytesIO()
    if how.threshold:
        Image.fromarray(light > 255 * how.threshold).save(file, "TIFF", compression="group4")
    else:
        Image.fromarray(light.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=int(how.quality))
    return file.getvalue()


def _project(sheet, how, random):
    half = np.array(sheet.size) / PER_MM / 2
    turn, tilt = np.radians(how.turn), random.uniform(0, 2 * np.pi)
    lean = how.perspective / (2 * half[1]) * np.array([np.cos(tilt), np.sin(tilt)])
    forward = np.array([[np.cos(turn), -np.sin(turn), 0], [np.sin(turn), np.cos(turn), 0], [*lean, 1]])
    corners = np.array([(x * half[0], y * half[1], 1) for x in (-1, 1) for y in (-1, 1)]) @ forward.T
    corners = corners[:, :2] / corners[:, 2:]
    low, high = corners.min(axis=0) * (1 + how.surround), corners.max(axis=0) * (1 + how.surround)
    size = ((high - low) * how.dpi / 25.4).astype(int)
    xs, ys = (np.linspace(0, length, 33).astype(int) for length in size)
    pixels = np.stack(np.meshgrid(xs, ys), axis=-1)
    points = np.dstack([low + pixels * 25.4 / how.dpi, np.ones(pixels.shape[:2])]) @ np.linalg.inv(forward).T
    points = points[..., :2] / points[..., 2:]
    for axis in range(2):
        waves = random.uniform(-1, 1, 2) * 2 * np.pi / 220
        points[..., axis] += how.curl * np.sin(points @ waves + random.uniform(0, 2 * np.pi))
    on_paper = (points + half) * PER_MM
    if how.shrink != 1:
        printed = sheet.resize(
            [round(length * how.shrink) for length in sheet.size], Image.Resampling.BILINEAR
        )
        sheet = Image.new("L", sheet.size, 255)
        sheet.paste(printed, ((sheet.width - printed.width) // 2, (sheet.height - printed.height) // 2))
    mesh = [
        (
            (xs[x], ys[y], xs[x + 1], ys[y + 1]),
            on_paper[[y, y + 1, y + 1, y], [x, x, x + 1, x + 1]].ravel().tolist(),
        )
        for y in range(32)
        for x in range(32)
    ]
    desk = int(random.integers(30, 200)) if how.surround else int(random.choice([25, 245]))
    return sheet.transform(tuple(size), Image.Transform.MESH, mesh, Image.Resampling.BILINEAR, fillcolor=desk)


def _lighting(size, how, random):
    y, x = np.mgrid[-0.5:0.5:200j, -0.5:0.5:200j]
    first, second = random.uniform(0, 2 * np.pi, 2)
    slope = (x * np.cos(first) + y * np.sin(first) + 0.5).clip(0, 1)
    edge = x * np.cos(second) + y * np.sin(second) + 0.05 * np.sin(12 * x) - random.uniform(-0.1, 0.3)
    shadow = (edge / random.uniform(0.01, 0.08) + 0.5).clip(0, 1)
    light = ((1 - how.shading * slope) * (1 - how.shadow * shadow)).astype(np.float32)
    return np.asarray(Image.fromarray(light).resize(size, Image.Resampling.BILINEAR))
