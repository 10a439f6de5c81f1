"""Writes the cases that the easyWave tests run."""

import numpy as np
from easywave_files import Grid

THRUST = {"strike": 20, "dip": 15, "rake": 90, "mw": 8.2}


def flat_sea(limits, nodes, depth=4000):
    return Grid.of(lambda *_: -depth, limits, nodes)


def write_case(miniapp, relief, *, faults=None, uplift=None, pois=None, minutes, name="case"):
    case = {
        "physics": "easywave",
        "grid": {"file": relief.write(miniapp.folder / f"{name}.grd").name},
        "time": {"minutes": minutes},
    }
    if faults:
        case["source"] = {"faults": faults}
    else:
        file = uplift.write(miniapp.folder / f"{name}_uplift.grd").name
        case["source"] = {"file": file, "cutoff_fraction": 0}
    if pois:
        lines = "".join(f"p{k} {lon} {lat} 0\n" for k, (lon, lat) in enumerate(pois))
        case["pois"] = {"file": miniapp.write(f"{name}.poi", lines).name, "search_distance": 200}
    return miniapp.write(f"{name}.yaml", case)


def hump(lon0, lat0, width):
    def height(lon, lat):
        return np.exp(
            -(((lon - lon0) * np.cos(np.radians(lat0))) ** 2 + (lat - lat0) ** 2) / width**2
        )

    return Grid.of(height, (lon0 - 4, lon0 + 4, lat0 - 2, lat0 + 2), (321, 161))
