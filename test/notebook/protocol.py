"""Speaks to the kernel, validates the notebook in the first argument, and prints what it saw as JSON."""
import json
import sys

from jupyter_client import KernelManager
from nbformat.validator import iter_validate

WAIT = 100
manager = KernelManager(kernel_name="bochner")
manager.session.signature_scheme = "hmac-sha512"
manager.start_kernel()
client = manager.client()
client.start_channels()


def published(request, until="idle"):
    names = []
    while until not in names:
        message = client.get_iopub_msg(timeout=WAIT)
        if message["parent_header"].get("msg_id") == request:
            names.append(message["content"].get("execution_state", message["msg_type"]))
    return names


def reply(request, channel=client.shell_channel):
    while (message := channel.get_msg(timeout=WAIT))["parent_header"]["msg_id"] != request:
        pass
    return message["content"]


def exchange(request):
    return {"published": published(request), "reply": reply(request)}


try:
    client.wait_for_ready(WAIT)
    seen = {"cell": exchange(client.execute("const a = 6; console.log(a); a"))}
    expressions = {"good": "{ a }", "bad": "nothing"}
    seen["silent"] = exchange(client.execute("console.log(a); a", silent=True, user_expressions=expressions))

    comm = client.session.msg("comm_open", {"comm_id": "1", "target_name": "widgets", "data": {}})
    client.shell_channel.send(comm)
    seen["comm"] = published(comm["header"]["msg_id"])

    cells = [client.execute("console.log(); while (true);"), client.execute("1")]
    published(cells[0], until="stream")
    published(client.kernel_info())
    seen["statusAfterQuestion"] = client.get_iopub_msg(timeout=WAIT)["content"]["execution_state"]
    manager.interrupt_kernel()
    seen["interrupted"] = [reply(cell) for cell in cells]

    seen["shutdown"] = reply(client.shutdown(), client.control_channel)
    manager.provisioner.process.wait(WAIT)
    with open(sys.argv[1], encoding="utf-8") as file:
        seen["faultsOfNotebook"] = [fault.message for fault in iter_validate(json.load(file))]
    print(json.dumps(seen))
finally:
    client.stop_channels()
    manager.shutdown_kernel(now=True)
