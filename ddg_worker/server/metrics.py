"""Prometheus metrics. No label holds a query or a URL."""

from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from ddg_worker.runtime.notifier import Call, Notifier
from ddg_worker.service import Service

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30)


class Metrics(Notifier):
    """A notifier that also counts."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        counter = partial(Counter, namespace="ddg", registry=registry)
        histogram = partial(Histogram, namespace="ddg", registry=registry, buckets=_SECONDS)
        self._calls = counter("calls", "Tool calls", ["tool", "outcome"])
        self._latency = histogram("call_duration_seconds", "Time to answer a call", ["tool"])
        self._attempts = counter(
            "engine_attempts", "Attempts to get a page of results", ["engine", "outcome"]
        )
        self._waits = histogram("token_wait_seconds", "Time spent waiting for a rate-limit token", ["tool"])
        self._hits = counter(
            "cache_hits", "Queries and URLs served by the cache or a twin in flight", ["tool"]
        )
        self._misses = counter("cache_misses", "Queries and URLs that needed a job of their own", ["tool"])

    def watch(self, service: Service) -> None:
        gauge = partial(Gauge, namespace="ddg", registry=self.registry)
        gauge("queue_depth", "Jobs waiting for a thread").set_function(lambda: service.pool.waiting)
        gauge("busy_threads", "Threads at work").set_function(lambda: service.pool.busy)
        gauge("cache_bytes", "Size of the cache").set_function(lambda: service.cache.size)
        rest = gauge("engine_rest_seconds", "Time until a resting engine is tried again", ["engine"])
        for engine in service.engines:
            rest.labels(engine.name).set_function(partial(getattr, engine.health, "rest_left"))

    def call_ended(self, call: Call, duration: float) -> None:
        super().call_ended(call, duration)
        self._calls.labels(call.tool, call.outcome).inc()
        self._latency.labels(call.tool).observe(duration)

    def cache_asked(self, tool: str, *, hit: bool) -> None:
        super().cache_asked(tool, hit=hit)
        (self._hits if hit else self._misses).labels(tool).inc()

    def token_taken(self, tool: str, waited: float) -> None:
        super().token_taken(tool, waited)
        self._waits.labels(tool).observe(waited)

    def engine_ended(self, engine: str, outcome: str) -> None:
        super().engine_ended(engine, outcome)
        self._attempts.labels(engine, outcome).inc()
