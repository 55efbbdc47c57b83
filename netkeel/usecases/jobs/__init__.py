"""Jobs: work that is queued in the store, and run by the service.

queue       what front ends call
presence    whether a service runs on the store
dispatch    what the service calls: due schedules, and a job from start to end
tasks       the work itself; backups, back_off and claims are its part for devices
logins      which credential and account serve a device
timing      when a schedule is next due
triggers    from a device's syslog message to its backup; senders says which device that is
"""

from netkeel.usecases.jobs.queue import cancel_job, get_job, list_jobs, submit_job

__all__ = ["cancel_job", "get_job", "list_jobs", "submit_job"]
