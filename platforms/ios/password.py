"""A local user's secret on IOS. One that has a `password` instead is left alone: IOS refuses to give it both."""

from netmodel.secret import Secret
from platforms.passwords import Account, PasswordChange, PasswordFeature, by_user_line, cisco_md5

_LINE = r"username USER(?: \S+){0,8} secret (?P<hash>\d \S+)"


def _change(account: Account) -> PasswordChange:
    is_md5 = account.statement(_LINE)["hash"].startswith("5 ")
    return by_user_line(account, _LINE, lambda password: f"5 {cisco_md5(password)}" if is_md5 else _scrypt(password))


def _scrypt(password: Secret) -> str:
    from netutils.password import encrypt_cisco_type9

    return f"9 {encrypt_cisco_type9(password.reveal())}"


FEATURE = PasswordFeature(_change)
