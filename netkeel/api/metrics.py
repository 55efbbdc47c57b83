"""/metrics, for Prometheus. No label holds a device's name."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Response
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from netkeel.api.context import Caller
from netkeel.usecases.measure import HEALTHY, Figures, measure
from netkeel.usecases.report_status import State
from netkeel.usecases.site_workers.health import list_workers
from netmodel.jobs import JobKind, JobState, ServiceHealth
from netmodel.notices import Passage
from netmodel.site_workers import SiteWorker, WorkerState
from netmodel.verdict import Status

_TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"


@dataclass(frozen=True)
class _Scrape(Collector):
    metrics: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


def router_for(service_health: Callable[[], ServiceHealth] | None) -> APIRouter:
    router = APIRouter(tags=["service"])

    @router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    def get_metrics(caller: Caller) -> Response:
        """In the text format of Prometheus. It needs a token for all sites."""
        figures = caller.once("metrics", lambda: measure(caller.workspace))
        metrics = [*_backups(figures), *_work(figures), *_checks(figures), _workers(list_workers(caller.workspace))]
        metrics += _service(service_health()) if service_health else ()
        return Response(generate_latest(_Scrape(metrics)), media_type=_TEXT_FORMAT)

    return router


def _gauge(name: str, meaning: str, labels: str, values: Mapping[Any, float]) -> Metric:
    """`values` is keyed by a label's value, or by a tuple of them."""
    gauge = GaugeMetricFamily(f"netkeel_{name}", meaning, labels=labels.split())
    for key, value in values.items():
        gauge.add_metric([str(part) for part in (key if isinstance(key, tuple) else (key,))], value)
    return gauge


def _backups(figures: Figures) -> Iterator[Metric]:
    sites = figures.sites.items()
    yield _gauge("devices", "Devices in service.", "site", {name: site.states.total() for name, site in sites})
    states = {(name, state): site.states[state] for name, site in sites for state in (HEALTHY, *State)}
    yield _gauge("backup_devices", "Devices, by the worst state of their backup.", "site state", states)
    never = {name: site.never_backed_up for name, site in sites}
    yield _gauge("never_backed_up_devices", "Devices with no successful backup.", "site", never)
    oldest = {name: site.oldest_backup.timestamp() for name, site in sites if site.oldest_backup}
    yield _gauge("oldest_backup_timestamp_seconds", "The earliest of the devices' last good backups.", "site", oldest)


def _work(figures: Figures) -> Iterator[Metric]:
    jobs = {(kind, state): figures.jobs.get((kind, state), 0) for kind in JobKind for state in JobState}
    yield _gauge("jobs", "Jobs on record. Old ones are pruned.", "kind state", jobs)
    letters = {state: figures.letters.get(state, 0) for state in Passage}
    yield _gauge("outbox_notices", "Notices in the outbox.", "state", letters)
    oldest = {(): figures.oldest_letter.timestamp()} if figures.oldest_letter else {}
    yield _gauge("outbox_oldest_timestamp_seconds", "When the oldest waiting notice was queued.", "", oldest)


def _checks(figures: Figures) -> Iterator[Metric]:
    runs = {(run.scope, run.framework or "(none)"): run for run in figures.runs}
    results = {(*key, status): run.checks.get(status, 0) for key, run in runs.items() for status in Status}
    yield _gauge("check_results", "Results of the latest kept check.", "scope framework status", results)
    times = {key: run.time.timestamp() for key, run in runs.items()}
    yield _gauge("check_timestamp_seconds", "When the latest kept check ran.", "scope framework", times)


def _workers(workers: Iterable[SiteWorker]) -> Metric:
    states = {(worker.site, state): worker.state is state for worker in workers for state in WorkerState}
    return _gauge("site_worker", "1 for the state that the site's worker is in.", "site state", states)


def _service(health: ServiceHealth) -> Iterator[Metric]:
    yield _gauge("scheduler_healthy", "1 while /healthz answers ok.", "", {(): health.is_healthy})
    yield _gauge("scheduler_running_jobs", "Jobs running now.", "", {(): health.running_jobs})
    yield _gauge("scheduler_silent_seconds", "Since each chore last came round.", "chore", health.silent_seconds)
    events = CounterMetricFamily("netkeel_service_events", "Since the service started.", labels=["event"])
    for event, number in health.counts.items():
        events.add_metric([event], number)
    yield events
