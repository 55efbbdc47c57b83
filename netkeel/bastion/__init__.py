"""The front ends for sessions on devices: an SSH server, and this machine's own terminal."""
