"""A person's shell or command on a device, through the bastion or from this machine.

seat                  what a front end supplies: her terminal, the limits, a way to end the session
admission             who may do what on which device
attend, conduit       one session from start to end, and the bytes that pass during it
screen, masking       terminal output as lines, and those lines without secrets
recorder, recordings  writing a recording, and reading it back
authorship            the backups before and after, which put her name on what she changed
door                  the bastion's host key, and its refused logins
"""

from collectors.devices.blocking import silence_libraries

__all__ = ["silence_libraries"]
