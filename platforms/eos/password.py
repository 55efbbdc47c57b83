"""A local user's password on EOS."""

from platforms.passwords import Account, PasswordChange, PasswordFeature, by_user_line, sha512


def _change(account: Account) -> PasswordChange:
    line = r"username USER(?>(?: (?:privilege|role|shell) \S+)*) secret (?P<hash>(?:5|sha512) \S+).*"
    return by_user_line(account, line, lambda password: f"sha512 {sha512(password)}")


FEATURE = PasswordFeature(_change)
