"""Frameworks and their controls, exceptions, vulnerabilities and end of life."""
