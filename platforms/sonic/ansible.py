"""Ansible manages SONiC as a Linux host. Dell's collection is only for its own edition."""

from platforms.ansible import AnsibleFeature

FEATURE = AnsibleFeature()
