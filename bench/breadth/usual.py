"""Takes turns of the usual Python for the cases of cases.js, as peer.js asks for them: python usual.py FOLDER AREA…"""

import importlib
import json
import sys
import time
import warnings
from pathlib import Path

areas = sys.argv[2:]
importlib.import_module("work")
# peers.py reads the command line as it loads.
sys.argv[1:] = []
here = Path(__file__).parent
sys.path.append(str(here.parent))
warnings.simplefilter("ignore")

CASES = {}
for area in areas:
    if (here / "areas" / f"{area}.py").exists():
        CASES |= importlib.import_module(f"areas.{area}").CASES


def turn(work, seconds):
    times, end = [], time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return times


print(json.dumps({name: peer for name, (peer, _) in CASES.items()}), flush=True)
for request in map(json.loads, sys.stdin):
    if "name" in request:
        chosen = CASES[request["name"]][1](request["size"])
    print(json.dumps(turn(chosen, request["seconds"]) if "seconds" in request else None), flush=True)
