"""The model's side of `ask` and `explain`: prompts, and the checks on what comes back.

It is handed redacted rows and returns values. It can reach neither the store, nor a device, nor the network.
"""
