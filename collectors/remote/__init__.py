"""Reaches devices through their site's worker. The one owner of Celery and of the broker.

    messages               what the two ends say, and its sealed form
    address, post          where the broker is, and how one end reaches the other
    broker, pulses         the hub's mailboxes, and the workers' signs of life
    queue                  Celery: the hub sends orders, and the worker takes them
    line, reading, link    the hub's end: one job's exchanges, many devices' answers, the steps of a change
    pins, merging          each site's host keys, and several sites at once
    desk, jobs, sessions   the worker's end: which orders to obey, the work, the open sessions of changes
    serving                the worker's main loop

The broker is trusted with nothing: it may lose, repeat, delay or forge any message. The hub therefore asks again
until it has an answer, and the worker starts a job once however often it is asked. Orders expire by the worker's own
clock, which each answer gives, so the two machines need not agree on the time.
"""
