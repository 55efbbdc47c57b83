"""A local user's password on SR Linux."""

from dataclasses import replace

from netmodel.procedure import Send, Steps
from platforms.passwords import Account, PasswordChange, PasswordFeature, by_steps, sha512
from platforms.scripting import send


def _change(account: Account) -> PasswordChange:
    user = f"{account.user}-user" if account.user in ("admin", "linuxadmin") else f"user {account.user}"

    def steps(value: str) -> Steps:
        setting = Send(f'set / system aaa authentication {user} password "{value}"', line=1)
        return (*send("enter candidate private", "discard stay"), setting, Send("commit now"))

    return replace(by_steps(account, steps, sha512, account.local_hash()), discard=account.script().discard)


FEATURE = PasswordFeature(_change)
