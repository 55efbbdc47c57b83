"""Which login each device gets, where it comes from, and how its password is changed."""
