"""The JSON documents. Their keys are public: add to them freely, and never remove or rename one."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from functools import lru_cache
from json.encoder import encode_basestring_ascii
from operator import attrgetter
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TypeVar

from netmodel.device import Device, Interface
from netmodel.qos import PortQos, Qos
from netmodel.secret import Secret
from netmodel.source import Setting, Unread
from netmodel.verdict import Evidence, Result, Status

if TYPE_CHECKING:
    from fabric_model import Fabric
    from netkeel.usecases.inspect_files import InspectedFile
    from netkeel.usecases.results import CheckReport
    from netkeel.usecases.survey import Survey

T = TypeVar("T")
Document = dict[str, Any]

_RESULT_FIELDS = tuple(field.name for field in fields(Result))
_RESULT = "    {\n" + ",\n".join(f'      "{name}": %s' for name in _RESULT_FIELDS) + "\n    }"
_EVIDENCE = '        {\n          "device": %s,\n          "text": %s,\n          "line": %s\n        }'
_values_of = attrgetter(*_RESULT_FIELDS)


def to_json(value: object) -> str:
    """ASCII only, so that no control character reaches a terminal."""
    return json.dumps(value, indent=2, default=_encode) + "\n"


def check_json(report: "CheckReport") -> Iterator[str]:
    """`to_json(check_document(report))` in pieces, since the whole may not fit in memory."""
    document = check_document(report)
    results = document.pop("results")
    yield to_json(document).removesuffix("\n}\n") + ',\n  "results": ['
    joint = "\n"
    for result in results:
        yield joint + _RESULT % tuple(map(_in_result, _values_of(result)))
        joint = ",\n"
    yield "\n  ]\n}\n" if results else "]\n}\n"


def _in_result(value: object) -> str:
    """The `json` module is slow to indent, so it is kept for what is rare."""
    if value is None or value is False:
        return "null" if value is None else "false"
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, tuple) and value and type(value[0]) is Evidence:
        return "[\n" + ",\n".join([_evidence(one.device, one.text, one.line) for one in value]) + "\n      ]"
    return to_json(value).rstrip().replace("\n", "\n      ")


@lru_cache(maxsize=1024)
def _evidence(device: str, text: str, line: int | None) -> str:
    return _EVIDENCE % (encode_basestring_ascii(device), encode_basestring_ascii(text), json.dumps(line))


def check_document(report: "CheckReport") -> Document:
    from netkeel.reports.audits import assessment_document

    totals, assessment = report.totals(), report.assessment()
    return {
        "scope": report.scope,
        "time": report.time,
        "summary": {status: totals[status] for status in Status},
        "devices": _devices(report.fabric),
        "links": report.fabric.links,
        "skipped": report.skipped,
        "cautions": report.cautions,
        "site_pairs": report.pairs,
        "provenance": report.provenance,
        "framework": assessment_document(assessment) if assessment else None,
        "exceptions": report.waivers,
        "trend": report.trend,
        "fixed": report.fixed,
        "results": report.results,
    }


def topology_document(survey: "Survey") -> Document:
    fabric = survey.selected_fabric()
    return {
        "devices": _devices(fabric),
        "links": fabric.links,
        "conflicts": fabric.conflicts,
        "open_questions": fabric.open_questions,
        "outside": fabric.outside,
        "skipped": survey.skipped,
        "cautions": survey.cautions,
    }


def facts_document(file: "InspectedFile") -> Document:
    facts = file.facts
    if isinstance(facts, Unread):
        return {"file": file.file, "platform": file.platform, "hostname": None, "error": facts.reason}
    ntp_servers = facts.management.ntp_servers
    return {
        "file": file.file,
        "platform": file.platform,
        "hostname": _value(facts.hostname),
        "model": facts.model,
        "version": facts.version,
        "completeness": facts.completeness,
        "bgp_asn": facts.bgp_asn,
        "bgp_neighbors": facts.bgp_neighbors,
        "ntp_servers": None if isinstance(ntp_servers, Unread) else [server.value for server in ntp_servers],
        "vlans": facts.vlans,
        "interfaces": _interfaces(facts),
        "unread_lines": len(facts.unread_lines),
    }


def _interfaces(facts: Device) -> Document:
    """A fragment can give the QoS of a port that it does not otherwise describe."""
    qos = facts.qos.ports if isinstance(facts.qos, Qos) else {}
    described = {name: _interface(interface) for name, interface in facts.interfaces.items()}
    return {name: {**described.get(name, {}), "qos": _qos(qos.get(name))} for name in {**described, **qos}}


def _qos(port: PortQos | Unread | None) -> Document | None:
    if not isinstance(port, PortQos):
        return None
    return {
        "trust": port.classifier.trust.value,
        "pfc": port.pfc.value,
        "pfc_priorities": port.pfc_priorities,
        "ecn_queues": port.ecn_queues,
        "watchdog": False if port.watchdog is None else _value(port.watchdog),
    }


def _interface(interface: Interface) -> Document:
    return {
        "kind": interface.kind,
        "line": interface.source.line,
        "mtu": _value(interface.mtu),
        "ip_mtu": _value(interface.ip_mtu),
        "description": _value(interface.description),
        "addresses": [str(address.value) for address in interface.addresses],
        "enabled": _value(interface.enabled),
        "lag": _value(interface.lag),
    }


def _devices(fabric: "Fabric") -> list[Document]:
    return [
        {
            "name": name,
            "site": node.asset.site,
            "platform": node.asset.platform,
            "role": node.asset.role,
            "config": node.config_label or None,
            "collected_at": node.collected_at,
            "unread": None if isinstance(node.facts, Device) else node.facts.reason,
        }
        for name, node in fabric.nodes.items()
    ]


def _value(setting: Setting[T] | Unread | None) -> T | None:
    return setting.value if isinstance(setting, Setting) else None


def _encode(value: object) -> object:
    match value:
        case Secret():
            pass
        case datetime():
            return value.isoformat(timespec="seconds")
        case date():
            return value.isoformat()
        case PurePath():
            return str(value)
        case Mapping():
            return dict(value)
        case Sequence() if not isinstance(value, bytes | bytearray):
            return list(value)
        case _ if is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(f"{type(value).__name__} has no place in a JSON document")
