"""Ansible manages Cumulus as a Linux host."""

from platforms.ansible import AnsibleFeature

FEATURE = AnsibleFeature()
