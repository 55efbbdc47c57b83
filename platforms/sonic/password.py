"""A user's password on SONiC, which is that of a Linux account."""

from platforms.passwords import PasswordFeature, by_chpasswd

FEATURE = PasswordFeature(by_chpasswd)
