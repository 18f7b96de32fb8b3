"""Times the usual Python for the cases of cases.js, by the same rule: python usual.py FOLDER CASES_AS_JSON"""

import importlib
import json
import sys
import time
import warnings
from pathlib import Path

chosen = json.loads(sys.argv[2])
sizes = {case["name"]: case["sizes"] for case in chosen}
importlib.import_module("work")
# peers.py reads the command line as it loads.
sys.argv[1:] = []
here = Path(__file__).parent
sys.path.append(str(here.parent))
warnings.simplefilter("ignore")

CASES = {}
for area in sorted({case["area"] for case in chosen}):
    if (here / "areas" / f"{area}.py").exists():
        CASES |= importlib.import_module(f"areas.{area}").CASES


def seconds_of(work):
    times, end = [], time.perf_counter() + 0.25
    while len(times) < 2 or time.perf_counter() < end:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times[1:])[(len(times) - 2) // 2]


results = {
    name: {"peer": peer, "seconds": [seconds_of(prepare(n)) for n in sizes[name]]}
    for name, (peer, prepare) in CASES.items()
    if name in sizes
}
print(json.dumps(results))
