"""Site workers.

routes            the seam: which devices are reached in this process, and which through a worker
manage, health    the hub: the broker, enrolment, and who is up
at_site           the worker's machine, which has no store
"""
