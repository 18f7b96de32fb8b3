"""Times the kernel that the first argument names, through Jupyter's client. The second is a first cell, the third a later one."""
import json
import sys
from statistics import median
from time import perf_counter

from jupyter_client import KernelManager

name, first, later = sys.argv[1:]


def seconds(code):
    start = perf_counter()
    assert client.execute_interactive(code, output_hook=lambda _: None)["content"]["status"] == "ok"
    return perf_counter() - start


start = perf_counter()
manager = KernelManager(kernel_name=name)
manager.start_kernel()
client = manager.client()
client.start_channels()
client.wait_for_ready()
ready = perf_counter() - start
answered = ready + seconds(first)
cells = [seconds(later.replace("#", str(count))) for count in range(50)]
print(json.dumps({"ready": ready, "first": answered, "cell": median(cells)}))
client.stop_channels()
manager.shutdown_kernel(now=True)
