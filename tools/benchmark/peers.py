"""The programs that hashcut is measured against, and how each of them asks a question.

Each gets its fastest form: typed columns, no sniffing, a small read buffer, and no order unless the order is the point.
Addresses stay text, which they group faster than they parse.
"""

import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from inputs import Input
from measure import BenchmarkError, output_of

STDIN = "/dev/stdin"
SORT = "sort -S 50%"
POLARS_TYPES = {"VARCHAR": "pl.String", "UINTEGER": "pl.UInt32", "UBIGINT": "pl.UInt64"}
Commands = dict[str, str]  # a shell command for each peer, the likely winner first


def install(folder: Path) -> None:
    if (folder / "bin/duckdb").exists():
        return
    if not shutil.which("micromamba"):
        raise BenchmarkError("DuckDB and Polars are installed with micromamba, which is missing. Install it, or pass "
                             "--peers FOLDER, where FOLDER/bin has duckdb and a python with polars")
    subprocess.run(["micromamba", "create", "--yes", "--quiet", "--prefix", str(folder), "--override-channels",
                    "--channel", "conda-forge", "duckdb-cli", "polars"], check=True)


def versions() -> dict[str, str]:
    return {
        "DuckDB": output_of("duckdb --version").split()[0].lstrip("v"),
        "Polars": output_of("python -c 'import polars; print(polars.__version__)'"),
        "sort": output_of("sort --version").splitlines()[0].split()[-1],
        "DCSO bloom": output_of("bloom --version").split()[-1],
    }


@dataclass(frozen=True)
class Keys:
    """One operand: an SQL table and a Polars frame with the column k, and a command that prints the keys."""

    sql: str
    polars: str
    shell: str | None = None


def read_csv(file: Input | str, columns: str, dialect: str) -> str:
    return f"read_csv('{file}', columns={{{columns}}}, auto_detect=false, buffer_size=2097152, {dialect})"


def lines(file: Input | str, sql_type: str = "VARCHAR") -> Keys:
    source = "sys.stdin.buffer.read()" if file == STDIN else f"'{file}'"  # Polars cannot scan a pipe
    return Keys(
        read_csv(file, f"k: '{sql_type}'", r"header=false, quote='', escape='', delim='\t'"),
        f"pl.scan_csv({source}, has_header=False, quote_char=None, separator='\\t', "
        f"schema={{'k': {POLARS_TYPES[sql_type]}}})",
        f"cat {file}")


def log_clients(file: Input) -> Keys:
    # Cutting at the timestamp's bracket gives DuckDB two columns to parse instead of a dozen.
    table = read_csv(file, "head: 'VARCHAR', rest: 'VARCHAR'", "header=false, quote='', escape='', delim='['")
    return Keys(
        f"(SELECT head[:instr(head, ' ') - 1] AS k FROM {table})",
        f"pl.scan_csv('{file}', has_header=False, quote_char=None, separator=' ', schema={{'k': pl.String}}, "
        "truncate_ragged_lines=True)",
        f"gzip -dc {file} | cut -d' ' -f1" if file.name.endswith(".gz") else f"cut -d' ' -f1 {file}")


def log_rows(file: Input) -> Keys:
    """As `log_clients`, with the whole line in the column `line`."""
    whole = lines(file)
    return Keys(f"(SELECT k[:instr(k, ' ') - 1] AS k, k AS line FROM {whole.sql})",
                f"{whole.polars}.select(line='k', k=pl.col('k').str.splitn(' ', 2).struct[0])")


def csv_clients(file: Input) -> Keys:
    columns = "id: 'BIGINT', k: 'VARCHAR', path: 'VARCHAR', status: 'INTEGER', note: 'VARCHAR'"
    return Keys(read_csv(file, columns, "header=true, quote=chr(34), escape=chr(34), delim=','"),
                f"pl.scan_csv('{file}', infer_schema=False).select(k='client')")


def json_clients(file: Input) -> Keys:
    table = f"read_ndjson('{file}', columns={{request: 'STRUCT(remote_ip VARCHAR)'}}, records=true, auto_detect=false)"
    return Keys(
        f"(SELECT request.remote_ip AS k FROM {table})",
        f"pl.scan_ndjson('{file}', schema={{'request': pl.Struct({{'remote_ip': pl.String}})}})"
        ".select(k=pl.col('request').struct[0])")


def ask(sql: str, frame: str, shell: str | None, keep_order: bool = False) -> Commands:
    query = (f"SET preserve_insertion_order={keep_order}; COPY ({sql}) TO '/dev/stdout' "
             r"(FORMAT csv, HEADER false, DELIMITER '\t', QUOTE '', USE_TMP_FILE false)")
    script = (f"import sys, polars as pl; {frame}.sink_csv(sys.stdout.buffer, include_header=False, separator='\\t', "
              f"quote_style='never', maintain_order={keep_order}, engine='streaming')")
    commands = {"DuckDB": f"duckdb -c {shlex.quote(query)}", "Polars": f"python -c {shlex.quote(script)}"}
    if shell:
        commands["awk" if shell.startswith("awk") else "sort"] = shell
    return commands


def by_count(keys: Keys, limit: int | None = None) -> Commands:
    first, head = (f" LIMIT {limit}", f".head({limit})") if limit else ("", "")
    return ask(
        f"SELECT count(*) AS n, k FROM {keys.sql} GROUP BY k ORDER BY n DESC, k{first}",
        f"{keys.polars}.group_by('k').len().select('len', 'k').sort('len', 'k', descending=[True, False]){head}",
        keys.shell and f"{keys.shell} | {SORT} | uniq -c | {SORT} -snr | sed -E 's/^ *([0-9]+) /\\1\\t/"
        + (f"; {limit}q'" if limit else "'"),
        keep_order=True)


def top(keys: Keys) -> Commands:
    return by_count(keys, 10)


def at_most(keys: Keys, times: int) -> Commands:
    rare = "uniq -u" if times == 1 else f"uniq -c | awk '$1 <= {times} {{ print $2 }}'"
    return ask(f"SELECT k FROM {keys.sql} GROUP BY k HAVING count(*) <= {times}",
               f"{keys.polars}.group_by('k').len().filter(pl.col('len') <= {times}).select('k')",
               f"{keys.shell} | {SORT} | {rare}")


def distinct(keys: Keys, in_order: bool = False) -> Commands:
    order, sort = (" ORDER BY k", ".sort('k')") if in_order else ("", "")
    return ask(f"SELECT DISTINCT k FROM {keys.sql}{order}", f"{keys.polars}.unique(){sort}",
               f"{keys.shell} | {SORT} -u", keep_order=in_order)


def join(a: Keys, b: Keys, kind: str) -> Commands:
    """The distinct keys of `a` that `b` has (kind "semi") or lacks ("anti")."""
    columns = "-12" if kind == "semi" else "-23"
    return ask(f"SELECT DISTINCT k FROM {a.sql} {kind} JOIN {b.sql} AS b USING (k)",
               f"{a.polars}.join({b.polars}, on='k', how='{kind}').unique()",
               f"comm {columns} <({a.shell} | {SORT} -u) <({b.shell} | {SORT} -u)")


def listed_rows(log: Input, wanted: Input) -> Commands:
    rows, keys = log_rows(log), lines(wanted)
    return ask(f"SELECT line FROM {rows.sql} SEMI JOIN {keys.sql} USING (k)",
               f"{rows.polars}.join({keys.polars}, on='k', how='semi').select('line')",
               f"awk 'NR == FNR {{ wanted[$1]; next }} $1 in wanted' {wanted} {log}")


def first_rows(log: Input) -> Commands:
    rows = log_rows(log)
    return ask(f"SELECT arg_min(line, n) FROM (SELECT *, row_number() OVER () AS n FROM {rows.sql}) GROUP BY k",
               f"{rows.polars}.unique('k', keep='first').select('line')", f"awk '!seen[$1]++' {log}", keep_order=True)


def piped(file: Input, commands: Commands) -> Commands:
    return {peer: f"cat {file} | {command}" for peer, command in commands.items()}
