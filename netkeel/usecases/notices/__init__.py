"""Notices: telling people, unasked and once, of what needs them.

channels    what front ends call to add and remove channels; stored keeps them, with what each has been told
troubles    what is wrong now, by cause
wording     troubles, changes and the digest as notices
telling     which of that is news to one channel
watch       does so for every channel, and fills the outbox
sending     empties the outbox
"""
