"""A Linux login shell that runs simple commands, with `vtysh` and lldpd's clients."""

import re
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from lab.cli import lldpd, shell_lines
from lab.cli.file_tools import FileTools
from lab.cli.session import CommandError, Mistake, Reply, Session
from lab.cli.shell_lines import Step
from lab.cli.vtysh import Vtysh
from lab.switch import USERNAME, Switch

Program = Callable[[list[str]], Reply]


class UnixShell(Session):
    vtysh_class: ClassVar[type[Vtysh]] = Vtysh

    def __init__(self, switch: Switch, *, interactive: bool) -> None:
        super().__init__(switch, interactive=interactive)
        self._vtysh: Vtysh | None = None
        self.is_root = False  # For as long as a command runs under `sudo`.

    @abstractmethod
    def files(self) -> dict[str, str]: ...

    def programs(self) -> dict[str, Program]:
        return {
            "lldpcli": lambda arguments: lldpd.lldpcli(self.switch.neighbors, arguments),
            "lldpctl": lambda arguments: lldpd.lldpctl(self.switch.neighbors, arguments),
            **FileTools(self).programs(),
            "cat": self._cat,
            "chpasswd": self._change_password,
            "setsid": self._detach,
            "echo": lambda arguments: Reply(" ".join(arguments) + "\n"),
            "hostname": lambda _: Reply(self.hostname + "\n"),
            "exit": lambda _: Reply(logs_out=True),
            "logout": lambda _: Reply(logs_out=True),
        }

    @property
    def prompt(self) -> str:
        return self._vtysh.prompt if self._vtysh else f"{USERNAME}@{self.hostname}:~$ "

    def complain(self, error: CommandError, line: str) -> Reply:
        program = line.split()[0]
        if error.mistake is Mistake.UNAUTHORIZED:
            return Reply(f"bash: {program}: Permission denied\n", status=126)
        return Reply(f"bash: {error.word or program}: command not found\n", status=127)

    def execute(self, line: str) -> Reply:
        if self._vtysh:
            reply = self._vtysh.run(line)
            if reply.logs_out:
                self._vtysh = None
            return replace(reply, logs_out=False)
        try:
            steps = shell_lines.steps(line)
        except ValueError:
            return Reply("bash: unexpected EOF while looking for matching quote\n", status=2)
        reply = Reply()
        for step in steps:
            if step.words and step.follows(reply.status) and not reply.logs_out:
                latest = self._run_step(step)
                reply = replace(latest, text=reply.text + ("" if step.is_silent else latest.text))
        return reply

    def file_text(self, path: str) -> str | None:
        """A file that a client has sent, or one that the switch writes itself."""
        uploaded = self.read_file(path)
        return self.files().get(path) if uploaded is None else uploaded

    def _run_step(self, step: Step) -> Reply:
        self.is_root = step.words[0] == "sudo" and len(step.words) > 1
        name, *arguments = step.words[self.is_root :]

        def run() -> Reply:
            program = self.programs().get(name.rpartition("/")[2])
            if program is None:
                raise CommandError(Mistake.INVALID, name)
            return program(arguments)

        return self.reply_to(name, run)

    def _detach(self, arguments: list[str]) -> Reply:
        """`setsid -f sh -c SCRIPT`: a job that outlives the login, and in which `sleep` follows the time scale."""
        try:
            match arguments:
                case ["-f", "sh" | "bash", "-c", script]:
                    type(self)(self.switch, interactive=False)._run_job(shell_lines.steps(script))
                    return Reply()
        except ValueError:
            return Reply("sh: 1: Syntax error: Unterminated quoted string\n", status=2)
        return Reply("Usage: setsid -f sh -c SCRIPT\n", status=1)

    def _run_job(self, steps: list[Step]) -> None:
        status = 0
        for position, step in enumerate(steps):
            if not (step.words and step.follows(status)):
                continue
            if re.fullmatch("sleep [0-9]{1,9}", " ".join(step.words)):
                seconds = int(step.words[1]) * self.switch.behaviour.time_scale
                self.switch.timers.after(seconds, partial(self._run_job, steps[position + 1 :]))
                return
            status = self._run_step(step).status

    def run_vtysh(self, arguments: list[str]) -> Reply:
        vtysh = self.vtysh_class(self.switch, interactive=self.interactive)
        if not arguments:
            self._vtysh = vtysh
            return Reply(f"\nHello, this is FRRouting (version {vtysh.version}).\n\n")
        if len(arguments) % 2 or set(arguments[::2]) != {"-c"}:
            return Reply("Usage : vtysh [-c COMMAND]...\n", status=1)
        reply = Reply()
        for command in arguments[1::2]:
            latest = vtysh.run(command)
            reply = replace(latest, text=reply.text + latest.text, logs_out=False)
            if reply.status:
                break
        return reply

    def _change_password(self, arguments: list[str]) -> Reply:
        """`chpasswd -e < FILE`."""
        if arguments[:-1] != ["-e", "<"]:
            return Reply("Usage: chpasswd -e < FILE\n", status=2)
        user, _, hashed = (self.file_text(arguments[-1]) or "").strip().partition(":")
        if not self.is_root or user != USERNAME:
            fault = f"line 1: user '{user}' does not exist" if self.is_root else "Permission denied."
            return Reply(f"chpasswd: {fault}\n", status=1)
        self.switch.shadow = hashed
        return Reply()

    def _cat(self, paths: list[str]) -> Reply:
        texts = {path: self.file_text(path) for path in paths}
        if missing := [path for path, text in texts.items() if text is None]:
            return Reply(f"cat: {missing[0]}: No such file or directory\n", status=1)
        return Reply("".join(filter(None, texts.values())))
