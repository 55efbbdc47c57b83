"""A local user's password on Cumulus Linux, through NVUE, which would undo a change made behind its back."""

from dataclasses import replace

from netmodel.procedure import Steps, Upload
from platforms.passwords import Account, PasswordChange, PasswordFeature, by_steps, sha512
from platforms.scripting import attempt, send


def _change(account: Account) -> PasswordChange:
    file = f"/tmp/{account.name}.yaml"
    tidy = attempt("nv config detach", f"rm -f {file}")

    def steps(value: str) -> Steps:
        patch = f"- set:\n    system:\n      aaa:\n        user:\n          '{account.user}':\n"
        upload = Upload(file, f"{patch}            hashed-password: '{value}'\n")
        return (*tidy, upload, *send(f"nv config patch {file}", "nv config apply -y"), *attempt(f"rm -f {file}"))

    return replace(by_steps(account, steps, sha512, account.local_hash()), discard=tidy)


FEATURE = PasswordFeature(_change)
