"""A local user's password on OS10."""

from platforms.passwords import Account, PasswordChange, PasswordFeature, by_user_line, sha512


def _change(account: Account) -> PasswordChange:
    return by_user_line(account, r"username USER password (?P<hash>\S+) role .+", sha512)


FEATURE = PasswordFeature(_change)
