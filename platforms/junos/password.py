"""A local user's password on Junos. A private candidate keeps other people's edits out of the commit."""

from netmodel.procedure import Send, Steps
from platforms.passwords import Account, PasswordChange, PasswordFeature, by_steps, sha512


def _change(account: Account) -> PasswordChange:
    place = "root-authentication" if account.user == "root" else f"login user {account.user} authentication"

    def steps(value: str) -> Steps:
        setting = Send(f'set system {place} encrypted-password "{value}"', line=1)
        return (Send("configure private"), setting, Send("commit and-quit", expect="commit complete"))

    return by_steps(account, steps, sha512, account.local_hash())


FEATURE = PasswordFeature(_change)
