"""Ansible's plugin expects vtysh as the login shell."""

from platforms.ansible import NETWORK_CLI, AnsibleFeature

FEATURE = AnsibleFeature("frr.frr.frr", NETWORK_CLI)
