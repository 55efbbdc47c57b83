"""Every command, so that `--help` imports none of them and a run imports one. A test holds it to their `COMMANDS`."""

from typing import NamedTuple

from netkeel.cli.panels import Panel


class Entry(NamedTuple):
    modules: str  # The first lists the command. Any others add subcommands to it.
    summary: str


CATALOGUE = {
    Panel.START: {
        "demo": Entry("demo", "See the whole job on a simulated fabric"),
        "init": Entry("keys", "Create the encrypted store"),
        "tui": Entry("running", "Open the operator's console"),
        "migrate": Entry("migrate", "Move in from Oxidized, RANCID, NetBox, Ansible and others"),
        "lab": Entry("lab study", "Run switches to try netkeel on"),
        "completion": Entry("completion", "Set up the Tab key for bash, zsh or fish"),
    },
    Panel.INVENTORY: {
        "device": Entry("devices", "Switches and routers, and how each is reached"),
        "credential": Entry("access credentials", "Logins and API tokens, sealed in the vault"),
        "hostkey": Entry("access", "Pinned SSH host keys"),
        "discover": Entry("discover", "Find more switches by walking LLDP"),
        "site": Entry("records", "The places that devices are in"),
        "port": Entry("records", "Ports, and your notes on them"),
        "link": Entry("records", "Declared cables"),
        "module": Entry("records", "Hardware modules and their serials"),
        "plant": Entry("plant", "Racks, servers, storage, circuits and workloads"),
    },
    Panel.BACK_UP: {
        "backup": Entry("backups", "Read devices, and store each config that changed"),
        "import": Entry("backups", "Store saved config files as versions"),
        "status": Entry("backups", "Show the failed, stale and unsaved devices"),
        "doctor": Entry("backups", "Find the step at which one device fails"),
        "prune": Entry("investigate", "Remove old versions"),
        "export": Entry("export", "Take the history or inventory out: git, Ansible, Nornir"),
    },
    Panel.INVESTIGATE: {
        "history": Entry("history", "List a device's versions"),
        "show": Entry("history", "Print a config, with its secrets redacted"),
        "diff": Entry("history", "Show a device's last change, or compare two versions"),
        "changes": Entry("investigate", "Show what changed across the network"),
        "blame": Entry("investigate", "Show since when each line has been there"),
        "search": Entry("investigate", "Find a line, or its absence, in the stored configs"),
        "incident": Entry("investigate", "Rank the changes that came before trouble"),
        "run": Entry("investigate", "Send a read-only command to many devices"),
        "insights": Entry("insights", "Rank what deserves attention today"),
        "ask": Entry("asking", "Ask about the network in plain words"),
        "explain": Entry("asking", "Explain a finding or a diff"),
        "model": Entry("models", "The local language model for `ask` and `explain`"),
    },
    Panel.READ: {
        "check": Entry("checks", "Run the rules on the store, or on a folder of configs"),
        "topology": Entry("checks", "Show the links, the tiers and any miscabling"),
        "inspect": Entry("checks", "Show the facts that are read from config files"),
        "fabric": Entry("fabric optics planning simulation", "Trace and mend RoCE; plan capacity and failures"),
        "drift": Entry("drift", "Find configs that are not what they should be"),
        "baseline": Entry("drift", "The version that each device is approved to run"),
        "rules": Entry("rules", "What is checked, and rules of your own"),
    },
    Panel.COMPLY: {
        "frameworks": Entry("audits", "The standards that a check can report on"),
        "policy": Entry("audits", "The thresholds that checks are held to"),
        "exception": Entry("audits", "Failures that someone has accepted, for a time"),
        "runs": Entry("runs", "Checks that were kept"),
        "bundle": Entry("runs", "Signed evidence for auditors"),
        "vulns": Entry("lifecycle", "List each device's CVEs, and the best upgrade"),
        "cve": Entry("lifecycle", "One CVE: whom it hits, and where it does not apply"),
        "eol": Entry("lifecycle", "List what is near or past its end of support"),
        "feeds": Entry("lifecycle", "Vulnerability and end-of-life data"),
    },
    Panel.CHANGE: {
        "push": Entry("push", "Send a snippet, a template or fixes to many devices"),
        "rollback": Entry("rollback", "Put an earlier version back on a device"),
        "pending": Entry("rollback", "List or settle changes that were interrupted"),
        "approval": Entry("approvals", "Have a second person approve each change"),
        "golden": Entry("templates", "Templates of what each role's config should be"),
        "vars": Entry("templates", "Variables for templates"),
        "ztp": Entry("ztp", "Give blank devices their config"),
        "replace": Entry("ztp", "Give new hardware a device's last good config"),
        "ssh": Entry("bastion", "Open a recorded shell on a device"),
    },
    Panel.RUN: {
        "serve": Entry("running", "Run schedules, jobs, notices and the HTTP API"),
        "schedule": Entry("schedules", "Backups, checks and reports that recur"),
        "job": Entry("jobs", "What the service has run, and is to run"),
        "notice": Entry("notices", "Tell people by e-mail, webhook, Slack or Teams"),
        "bastion": Entry("bastion", "Let people reach devices over SSH, and record it"),
        "worker": Entry("workers", "Reach a remote site's devices through a worker"),
        "broker": Entry("broker", "The queue between the hub and its workers"),
    },
    Panel.SECURE: {
        "user": Entry("people", "People, with their SSH keys, roles and sites"),
        "token": Entry("people", "Tokens for the HTTP API and for scripts"),
        "whoami": Entry("people", "Show whose name and rights you act with"),
        "audit": Entry("audit_log", "Search or export the audit log"),
        "syslog": Entry("syslog", "Send the audit log to a syslog server"),
        "recording": Entry("recordings", "Sessions recorded by `bastion` and `ssh`"),
        "key": Entry("keys", "What opens the store, and the key that seals it"),
        "verify": Entry("audit_log", "Check everything in the store for damage"),
        "store": Entry("store", "Copy the store itself, and bring a copy back"),
    },
}
ENTRIES = {name: entry for entries in CATALOGUE.values() for name, entry in entries.items()}
