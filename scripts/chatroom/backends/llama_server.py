"""A llama.cpp server in a child process. It ends when standard input closes, so it cannot outlive its parent."""

import json
import os
import sys

import xllamacpp


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    params = xllamacpp.CommonParams()
    params.model.path = settings["path"]
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [settings["key"]]
    params.ui = params.endpoint_slots = False
    params.n_ctx = settings["window"]
    params.n_parallel = settings["slots"]
    params.cache_ram_mib = 0  # the default keeps up to 8 GB of old prompts
    params.verbosity = 1
    # llama.cpp counts the machine's physical cores, which is wrong in a container or a small virtual machine.
    usable = min(len(os.sched_getaffinity(0)), 16) if hasattr(os, "sched_getaffinity") else None
    if threads := settings["threads"] or usable:
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    main()
