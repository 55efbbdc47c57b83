"""A local user's password on NX-OS."""

from platforms.passwords import Account, PasswordChange, PasswordFeature, by_user_line, cisco_md5, sha256

_LINE = r"username USER password (?P<hash>\d \$\S+).*"
_SALT = 6  # As long as its own.


def _change(account: Account) -> PasswordChange:
    is_md5 = account.statement(_LINE)["hash"].startswith("5 $1$")
    return by_user_line(account, _LINE, lambda new: f"5 {cisco_md5(new) if is_md5 else sha256(new, _SALT)}")


FEATURE = PasswordFeature(_change)
