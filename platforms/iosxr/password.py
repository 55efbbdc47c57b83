"""A local user's secret on IOS XR, where type 10 is SHA-512 crypt."""

from netmodel.procedure import Send, Steps
from platforms.passwords import Account, PasswordChange, PasswordFeature, by_steps, cisco_md5, sha512
from platforms.scripting import send


def _change(account: Account) -> PasswordChange:
    before = account.statement("username USER", r"secret (?P<hash>\d+ \S+)")["hash"]

    def steps(value: str) -> Steps:
        user = send("configure exclusive", f"username {account.user}")
        return (*user, Send(f"secret {value}", line=1), *send("commit", "end"))

    is_md5 = before.startswith("5 ")
    return by_steps(account, steps, lambda new: f"5 {cisco_md5(new)}" if is_md5 else f"10 {sha512(new)}", before)


FEATURE = PasswordFeature(_change)
