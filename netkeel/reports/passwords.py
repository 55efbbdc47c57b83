"""A change of password, before and after."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType

from netkeel.reports.text import count, indented, plain, some
from netmodel.credentials import PasswordStage

if TYPE_CHECKING:
    from netkeel.usecases.credentials.rotation import PasswordPlan, PasswordRotation

_STAGES = {
    PasswordStage.OLD: "has the old password",
    PasswordStage.SENT: "may have either password",
    PasswordStage.UNSAVED: "has the new password, unsaved",
}


def plan_report(plan: "PasswordPlan") -> Iterator[RenderableType]:
    verb = "Going on with" if plan.resumes else "Starting"
    yield plain(f"{verb} a change of the password of user {plan.username} (credential {plan.credential}).", "bold")
    groups = {
        "To be changed, proved by a new login, and saved with all of the running config": plan.devices,
        "Left for a later run": plan.later,
        "Changed already": plan.done,
        "Not changed, as they have no address": plan.unreachable,
    }
    for what, devices in groups.items():
        if devices:
            yield plain(f"{what}: {count(len(devices), 'device')} ({some(devices)}).")


def rotation_report(done: "PasswordRotation") -> Iterator[RenderableType]:
    failed, name = [result for result in done.devices if result.stage in _STAGES], done.credential
    for result in failed:
        yield plain(f"{result.device} {_STAGES[result.stage]}: {result.reason}", "red")
        if result.hint:
            yield indented(plain(result.hint, "dim"))
    yield plain(f"The new password was proved and saved on {count(len(done.devices) - len(failed), 'device')}.", "bold")
    if done.enable_secret_kept:
        yield plain("`enable` still takes the old password, so that is kept as the enable secret.", "yellow")
    if done.kept_old_as:
        yield plain(f"The old one is now the credential {done.kept_old_as}, for {some(done.remaining)}.")
    elif done.outcome == "finished":
        yield plain(f"The old one is forgotten. `netkeel credential show {name} --reveal` prints the new one.")
    elif done.outcome == "unchanged":
        yield plain(f"The credential {name} is as it was.")
    else:
        yield plain(f"Both passwords are kept until these have the new one too: {some(done.remaining)}.", "yellow")
        can_leave = all(result.stage is PasswordStage.OLD for result in failed)
        otherwise = ", or add --keep-old-as NAME to leave them" if can_leave else ""
        yield plain(f"Run `netkeel credential rotate {name} --yes` to go on{otherwise}.")
