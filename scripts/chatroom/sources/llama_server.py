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
    # One slot keeps the shared prefix for each speaker in turn, and needs no second cache in memory.
    params.n_parallel = 1
    params.cache_ram_mib = 0
    params.verbosity = 1
    if hasattr(os, "sched_getaffinity"):
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = min(len(os.sched_getaffinity(0)), 16)
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    main()
