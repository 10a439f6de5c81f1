"""Writes the grids that the easyWave tests need, and reads easyWave's files."""

import struct
from dataclasses import dataclass

import numpy as np

HEADER = struct.Struct("<4s2h6d")
METRES_PER_DEGREE = 6_384_000 * np.pi / 180


@dataclass
class Grid:
    """Rows run from the south; the limits are west, east, south and north."""

    values: np.ndarray
    limits: tuple[float, float, float, float]

    @classmethod
    def of(cls, function, limits, nodes):
        lon, lat = np.meshgrid(
            np.linspace(*limits[:2], nodes[0]), np.linspace(*limits[2:], nodes[1])
        )
        return cls(np.broadcast_to(function(lon, lat), lon.shape).astype("<f4"), limits)

    @classmethod
    def read(cls, path):
        data = path.read_bytes()
        if data.startswith(b"DSAA"):
            columns, rows, *numbers = map(float, data.split()[1:])
            return cls(np.reshape(numbers[6:], (int(rows), int(columns))), tuple(numbers[:4]))
        _, columns, rows, *limits = HEADER.unpack_from(data)
        values = np.frombuffer(data, "<f4", offset=HEADER.size).reshape(rows, columns)
        return cls(values, tuple(limits[:4]))

    def write(self, path):
        header = HEADER.pack(b"DSBB", *self.values.shape[::-1], *self.limits, 0, 0)
        path.write_bytes(header + self.values.astype("<f4").tobytes())
        return path

    def text(self):
        rows, columns = self.values.shape
        header = "DSAA\n{} {}\n{} {}\n{} {}\n0 0\n".format(columns, rows, *self.limits)
        return header + "".join(" ".join(map(str, row)) + "\n" for row in self.values)

    def place_in(self, whole):
        """The rows and columns of a larger grid that this one covers."""
        rows, columns = whole.values.shape
        west, east, south, north = whole.limits
        x = (self.limits[0] - west) / (east - west) * (columns - 1)
        y = (self.limits[2] - south) / (north - south) * (rows - 1)
        assert np.allclose([x, y], np.round([x, y]), atol=1e-6)
        x, y = round(x), round(y)
        return slice(y, y + self.values.shape[0]), slice(x, x + self.values.shape[1])

    def padded_to(self, whole, fill):
        values = np.full(whole.values.shape, fill, "f4")
        values[self.place_in(whole)] = self.values
        return values


def read_series(path):
    """The minutes, and each point's heights by its name."""
    names = path.read_text().splitlines()[0].split()[1:]
    minutes, *columns = np.loadtxt(path, skiprows=1).T
    return minutes, dict(zip(names, columns, strict=True))


def read_summary(path):
    """Each point's arrival and height, by its name."""
    rows = map(str.split, path.read_text().splitlines()[1:])
    return {name: (float(arrival), float(height)) for name, arrival, height in rows}


def first_peak(times, heights):
    """The time and height of the first crest that reaches a third of the highest."""
    start = np.argmax(heights > heights.max() / 3)
    end = start + np.argmax(heights[start:] < heights[start] / 2)
    top = start + np.argmax(heights[start:end])
    return times[top], heights[top]
