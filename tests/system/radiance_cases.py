"""Small radiance cases whose answers are known in closed form."""

import numpy as np

EARTH = 6367.421


def planck(wavenumber, temperature):
    return 1.19104259e-8 * wavenumber**3 / np.expm1(1.43877506 * wavenumber / temperature)


def grey_table(cross_section, nodes=1500):
    """The rows of a table for a gas that obeys Beer's law at any pressure and temperature."""
    depths = np.geomspace(1e-6, 12, nodes)
    return [
        (p, t, depth / cross_section, -np.expm1(-depth))
        for p in (0.01, 1100)
        for t in (150, 350)
        for depth in depths
    ]


def as_text(rows):
    return "".join(" ".join(f"{value:.17g}" for value in row) + "\n" for row in rows)


class Case:
    """An isothermal, exponential atmosphere with one gas. Tests change what they need."""

    top = 60

    def __init__(self, miniapp):
        self.miniapp = miniapp
        self.wavenumbers = [800]
        self.pressure = lambda z: 1000 * np.exp(-z / 7)
        self.temperature = lambda z: 250
        self.ratio = lambda z: 4e-4
        self.extinction = 0
        self.table = []
        self.rays = []

    def vertical_column(self):
        return 10 * 4e-4 * 1000 * 7 * -np.expm1(-self.top / 7) / (1.3806504e-23 * 250)

    def add_ray(self, observer, view, masked=False):
        spectra = [np.nan if masked else 0] * 2 * len(self.wavenumbers)
        self.rays.append((0, *observer, *view, 0, 0, 0, *spectra))

    def add_limb_ray(self, altitude):
        angle = np.degrees(np.arccos((EARTH + altitude) / (EARTH + 780)))
        self.add_ray((780, 0, 0), (altitude, 0, angle))

    def write_files(self):
        write = self.miniapp.write
        extinctions = np.atleast_1d(self.extinction)
        levels = [
            (0, z, 0, 0, self.pressure(z), self.temperature(z), self.ratio(z), *extinctions)
            for z in range(self.top + 1)
        ]
        write("atm.tab", as_text(levels))
        write("obs.tab", as_text(self.rays))
        for wavenumber in self.wavenumbers:
            write(f"t_{wavenumber:.4f}.filt", f"{wavenumber} 1\n")
            write(f"t_{wavenumber:.4f}_X.tab", as_text(self.table))

    def run(self, ranks=1, **sections):
        self.write_files()
        keys = {
            "physics": "radiance",
            "gases": ["X"],
            "channels": {"wavenumbers": self.wavenumbers},
            "tables": {"base": "t"},
            "atmosphere": {"file": "atm.tab"},
            "rays": {"file": "obs.tab"},
        }
        for name, value in sections.items():
            keys[name] = keys[name] | value if name in keys else value
        return self.miniapp(self.miniapp.write("case.yaml", keys), ranks=ranks)
