"""What Ansible calls each platform, and how its modules connect."""

from dataclasses import dataclass

from platforms.features import feature
from platforms.platform import Platform

NETWORK_CLI = "ansible.netcommon.network_cli"
HTTPAPI = "ansible.netcommon.httpapi"


@dataclass(frozen=True, slots=True)
class AnsibleFeature:
    """The module `ansible`, for a platform that netutils lacks or has wrong."""

    network_os: str | None = None  # None is an ordinary Linux host.
    connection: str | None = None


def as_ansible_knows(platform: Platform) -> AnsibleFeature | None:
    from netutils.lib_mapper import ANSIBLE_LIB_MAPPER_REVERSE

    if own := feature(platform, "ansible", AnsibleFeature):
        return own
    plugin = ANSIBLE_LIB_MAPPER_REVERSE.get(platform.drivers.netmiko, "")
    if plugin.count(".") != 2:  # Some entries name only a collection.
        return None
    # Of the platforms without a folder, some are managed only through an API.
    return AnsibleFeature(plugin, None if platform.text_only else NETWORK_CLI)
