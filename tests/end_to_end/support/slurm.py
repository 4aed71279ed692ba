"""A real one-node Slurm, in a network namespace of its own."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from .tools import need, wait_for

CLIENTS = "sbatch", "squeue", "scancel", "scontrol", "sinfo"


class Slurm:
    def __init__(self):
        need(os.geteuid() == 0, "Slurm needs root")
        need(
            all(map(shutil.which, ("slurmctld", "slurmd", "munged", "ip", *CLIENTS))),
            "Slurm is not installed",
        )
        # Short, for the sake of its sockets, and open to all, as munge demands.
        self.folder = folder = Path(tempfile.mkdtemp(prefix="slurm-"))
        folder.chmod(0o755)
        self.processes = []
        (folder / "key").write_bytes(os.urandom(64))
        (folder / "key").chmod(0o600)
        (folder / "gres.conf").write_text("Name=gpu File=/dev/null\n")
        (folder / "slurm.conf").write_text(
            f"""ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/socket,cred_expire=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
GresTypes=gpu
ReturnToService=2
SchedulerParameters=batch_sched_delay=0,sched_interval=1
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=1 Gres=gpu:1
PartitionName=other Nodes=localhost Default=YES
PartitionName=cards Nodes=localhost
"""
        )
        self.environment = {
            "SLURM_CONF": str(folder / "slurm.conf"),
            "PATH": f"{folder}:{os.environ['PATH']}",
        }

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if len(self.processes) == 4:
            self.run("scancel", "--me")
            wait_for(lambda: not self.run("squeue", "-h"), 60)
        for process in reversed(self.processes):
            process.terminate()
            process.wait(30)
        print((self.folder / "log").read_text()[-3000:])
        shutil.rmtree(self.folder)

    def launch(self, *command):
        with (self.folder / "log").open("a") as log:
            self.processes.append(subprocess.Popen(command, env=self.environment, stdout=log, stderr=log))

    def start(self):
        folder = self.folder
        network = f"hostname localhost; ip link set lo up; ip addr add 127.0.0.2/8 dev lo; touch {folder}/up"
        self.launch("unshare", "-nu", "sh", "-ec", network + "; exec sleep infinity")
        wait_for((folder / "up").exists)
        inside = "nsenter", "-n", "-u", "-t", str(self.processes[0].pid)
        for client in CLIENTS:
            (folder / client).write_text(f'#!/bin/sh\nexec {" ".join(inside)} {shutil.which(client)} "$@"\n')
            (folder / client).chmod(0o755)
        files = [f"--{kind}-file={folder}/{kind}" for kind in ("key", "pid", "seed")]
        self.launch(*inside, "munged", "--foreground", "--force", f"--socket={folder}/socket", *files)
        wait_for((folder / "socket").exists)
        self.launch(*inside, "slurmctld", "-D", "-c")
        self.launch(*inside, "slurmd", "-D", "-N", "localhost")
        wait_for(lambda: self.run("sinfo", "-h", "-p", "cards", "-o", "%T") == "idle")

    def run(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def jobs(self, columns="%T"):
        """Every job that it remembers, oldest first."""
        return self.run("squeue", "-h", "-t", "all", "--sort=i", "-o", columns).splitlines()
