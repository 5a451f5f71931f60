"""The files that workloads read, and the shell commands that make them."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

AS_CSV = r"""awk 'BEGIN { print "id,client,path,status,note" }
  { printf "%d,%s,\"%s\",%s,\"%s bytes, \"%s\"\"\"\n", NR, $1, $7, $9, $10, $6 }'"""
AS_JSON = r"""awk '{
  printf "{\"id\":%d,\"request\":{\"remote_ip\":\"%s\",\"method\":%s\",\"uri\":\"%s\"},", NR, $1, $6, $7
  printf "\"status\":%s,\"size\":%s}\n", $9, $10 }'"""
WITH_OWN_NAMES = r"""awk '{ print "{\"id" NR substr($0, 5) }'"""
AS_FEW_NETWORKS = r"""awk '{ printf "10.%d.%d.%d\n", int($1 / 65536) * 16, int($1 / 256) % 256, $1 % 256 }'"""


@dataclass(frozen=True)
class Input:
    name: str
    recipe: str  # prints the file, unless `writes_itself`
    records: int = 0
    needs: tuple["Input", ...] = ()
    writes_itself: bool = False

    def __str__(self) -> str:
        return self.name

    def make(self, folder: Path) -> None:
        """Makes the file unless the same recipes already did."""
        stamp = folder / f"{self.name}.recipe"
        history = "".join(f"{source.recipe}\n" for source in (*self.needs, self))
        if (folder / self.name).exists() and stamp.exists() and stamp.read_text() == history:
            return
        for source in self.needs:
            source.make(folder)
        print(f"making {self.name}", file=sys.stderr)
        stamp.unlink(missing_ok=True)
        command = self.recipe if self.writes_itself else f"{self.recipe} >{self.name}"
        subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, check=True)
        stamp.write_text(history)

    def warm(self, folder: Path) -> None:
        subprocess.run(["cat", self.name], cwd=folder, stdout=subprocess.DEVNULL, check=True)


class Inputs:
    """Every input, with `scale` times its usual number of records."""

    def __init__(self, scale: float) -> None:
        def gen(name: str, kind: str, records: float, distinct: float, skew: str, first_key: float = 0,
                seed: int = 1, then: str = "") -> Input:
            count = max(int(records * scale), 1)
            recipe = (f"hashcut gen {kind} -n {count} --distinct {max(int(distinct * scale), 1)} "
                      f"--first-key {int(first_key * scale)} --skew {skew} --seed {seed}")
            return Input(name, f"{recipe} | {then}" if then else recipe, count)

        self.log = gen("access.log", "log", 1e7, 1e6, "zipf")
        self.log_gz = Input("access.log.gz", f"gzip -c {self.log}", needs=(self.log,))
        self.csv = Input("access.csv", f"{AS_CSV} {self.log}", needs=(self.log,))
        self.json = Input("access.jsonl", f"{AS_JSON} {self.log}", needs=(self.log,))
        self.json_shapes = Input("shapes.jsonl", f"{WITH_OWN_NAMES} {self.json}", needs=(self.json,))
        self.blocklist = Input(
            "blocklist.txt", f"awk 'NR % 50 == 0 && $1 !~ /^1/ && !seen[$1]++ {{ print $1 }}' {self.log}",
            needs=(self.log,))
        self.small_log = Input("small.log", "hashcut gen log -n 6000")

        self.ips_zipf = gen("ips-zipf.txt", "ips", 1e8, 1e8, "zipf")
        self.ips_flat = gen("ips-flat.txt", "ips", 1e8, 1e8, "flat")
        self.ips = gen("ips.txt", "ips", 3e7, 3e7, "zipf")
        self.ipv6 = gen("ipv6.txt", "ipv6", 2e7, 2e7, "zipf")
        self.few_networks = gen("few-networks.txt", "ints", 3e7, min(2**19, 2**19 / scale), "flat",
                                then=AS_FEW_NETWORKS)

        self.ints_a = gen("ints-a.txt", "ints", 1e8, 2**32, "flat")
        self.ints_b = gen("ints-b.txt", "ints", 1e8, 2**32, "flat", seed=2)
        self.ints_tenth = gen("ints-tenth.txt", "ints", 1e7, 2**32, "flat")
        self.ints = gen("ints.txt", "ints", 3e7, 3e7, "flat", first_key=1e9)
        self.sequential = gen("sequential.txt", "ints", 3e7, 2e7, "sequential")
        self.ids = gen("ids.txt", "ids", 5e7, 5e7, "flat")

        # 70% of the records are distinct, and B has a quarter of A's keys.
        self.queries_a = gen("queries-a.txt", "queries", 3e7, 4e7, "flat")
        self.queries_b = gen("queries-b.txt", "queries", 3e7, 4e7, "flat", first_key=2.1e7, seed=2)
        self.large_a = gen("large-a.txt", "queries", 1.5e8, 2e8, "flat")
        self.large_b = gen("large-b.txt", "queries", 1.5e8, 2e8, "flat", first_key=1.05e8, seed=2)
        self.queries_tenth = gen("queries-tenth.txt", "queries", 3e6, 4e6, "flat")
        self.queries_zipf = gen("queries-zipf.txt", "queries", 5e7, 5e7, "zipf")
        self.queries = gen("queries.txt", "queries", 2e7, 2e7, "zipf")
        self.urls = gen("urls.txt", "urls", 1e7, 1.3e7, "flat")
