"""Nokia's collection speaks only JSON-RPC."""

from platforms.ansible import HTTPAPI, AnsibleFeature

FEATURE = AnsibleFeature("nokia.srlinux.srlinux", HTTPAPI)
