"""`/metrics`, for Prometheus. It holds counts, and no address or id."""

import time
from typing import get_args

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CollectorRegistry, Gauge, generate_latest

from pbem.club.health import Part
from pbem.features.operator.status import read_figures, stored_problems
from pbem.store.store import Store
from pbem.web.daemon_link import DaemonClient

_PARTS = (*get_args(Part), "daemon", "disk", "kept-aside", "backup", "withheld")
_TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"


def metrics_page(store: Store, daemon: DaemonClient) -> Handler:
    async def handle(_: web.Request) -> web.Response:
        failing = {*await daemon.health(), *stored_problems(store, time.time())}
        registry = CollectorRegistry()
        problems = Gauge("pbem_problem", "1 if the operator must act", ["part"], registry=registry)
        for part in {*_PARTS, *failing}:
            problems.labels(part).set(part in failing)
        for name, value in msgspec.structs.asdict(read_figures(store, time.time())).items():
            Gauge(f"pbem_{name}", name.replace("_", " "), registry=registry).set(value)
        return web.Response(body=generate_latest(registry), headers={"Content-Type": _TEXT_FORMAT})

    return handle
