"""The programs that hashcut is measured against, and how each of them asks a question.

Each gets its fastest form: typed columns, no sniffing, a small read buffer, and no order unless the order is the point.
Addresses stay text, which they group faster than they parse.
"""

import os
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
CLICKHOUSE_TYPES = {"VARCHAR": "String", "UINTEGER": "UInt32", "UBIGINT": "UInt64"}
CLICKHOUSE = f"node {shlex.quote(str(Path(__file__).resolve().with_name('clickhouse.js')))}"
Commands = dict[str, str]  # a shell command for each peer, the likely winner first


def install(folder: Path) -> None:
    """FOLDER/bin must be on PATH."""
    if not (folder / "bin/duckdb").exists():
        install_from_conda(folder)
    # ClickHouse's makers publish its engine as the npm package chdb.
    if not (folder / "node_modules/chdb").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", str(folder), "chdb"], check=True)
    os.environ["NODE_PATH"] = str(folder.absolute() / "node_modules")


def install_from_conda(folder: Path) -> None:
    if not shutil.which("micromamba"):
        raise BenchmarkError("the peers are installed with micromamba, which is missing. Install it, or pass "
                             "--peers FOLDER, where FOLDER/bin has duckdb, npm and a python with polars")
    subprocess.run(["micromamba", "create", "--yes", "--quiet", "--prefix", str(folder), "--override-channels",
                    "--channel", "conda-forge", "duckdb-cli", "polars", "nodejs>=26"], check=True)


def versions() -> dict[str, str]:
    return {
        "ClickHouse": output_of(f"{CLICKHOUSE} --version"),
        "DuckDB": output_of("duckdb --version").split()[0].lstrip("v"),
        "Polars": output_of("python -c 'import polars; print(polars.__version__)'"),
        "sort": output_of("sort --version").splitlines()[0].split()[-1],
        "DCSO bloom": output_of("bloom --version").split()[-1],
    }


@dataclass(frozen=True)
class Keys:
    """One operand: a table with the column k for ClickHouse, DuckDB and Polars, and a command that prints the keys."""

    clickhouse: str
    sql: str
    polars: str
    shell: str | None = None


def read_csv(file: Input | str, columns: str, dialect: str) -> str:
    return f"read_csv('{file}', columns={{{columns}}}, auto_detect=false, buffer_size=2097152, {dialect})"


def lines(file: Input | str, sql_type: str = "VARCHAR") -> Keys:
    source = "sys.stdin.buffer.read()" if file == STDIN else f"'{file}'"  # Polars cannot scan a pipe
    form = "LineAsString" if sql_type == "VARCHAR" else "TSV"
    return Keys(
        f"file('{file}', {form}, 'k {CLICKHOUSE_TYPES[sql_type]}')",
        read_csv(file, f"k: '{sql_type}'", r"header=false, quote='', escape='', delim='\t'"),
        f"pl.scan_csv({source}, has_header=False, quote_char=None, separator='\\t', "
        f"schema={{'k': {POLARS_TYPES[sql_type]}}})",
        f"cat {file}")


def clickhouse_lines(file: Input) -> str:
    """A table with the column `line`."""
    return f"file('{file}', LineAsString)"


def log_clients(file: Input) -> Keys:
    # Cutting at the timestamp's bracket gives DuckDB two columns to parse instead of a dozen.
    table = read_csv(file, "head: 'VARCHAR', rest: 'VARCHAR'", "header=false, quote='', escape='', delim='['")
    return Keys(
        f"(SELECT substring(line, 1, position(line, ' ') - 1) AS k, line FROM {clickhouse_lines(file)})",
        f"(SELECT head[:instr(head, ' ') - 1] AS k FROM {table})",
        f"pl.scan_csv('{file}', has_header=False, quote_char=None, separator=' ', schema={{'k': pl.String}}, "
        "truncate_ragged_lines=True)",
        f"gzip -dc {file} | cut -d' ' -f1" if file.name.endswith(".gz") else f"cut -d' ' -f1 {file}")


def log_rows(file: Input) -> Keys:
    """As `log_clients`, with the whole line in the column `line`."""
    whole = lines(file)
    return Keys(log_clients(file).clickhouse, f"(SELECT k[:instr(k, ' ') - 1] AS k, k AS line FROM {whole.sql})",
                f"{whole.polars}.select(line='k', k=pl.col('k').str.splitn(' ', 2).struct[0])")


def csv_clients(file: Input) -> Keys:
    columns = "id: 'BIGINT', k: 'VARCHAR', path: 'VARCHAR', status: 'INTEGER', note: 'VARCHAR'"
    return Keys(f"(SELECT client AS k FROM file('{file}', CSVWithNames, 'client String'))",
                read_csv(file, columns, "header=true, quote=chr(34), escape=chr(34), delim=','"),
                f"pl.scan_csv('{file}', infer_schema=False).select(k='client')")


def json_clients(file: Input) -> Keys:
    table = f"read_ndjson('{file}', columns={{request: 'STRUCT(remote_ip VARCHAR)'}}, records=true, auto_detect=false)"
    return Keys(
        f"(SELECT simpleJSONExtractString(line, 'remote_ip') AS k FROM {clickhouse_lines(file)})",
        f"(SELECT request.remote_ip AS k FROM {table})",
        f"pl.scan_ndjson('{file}', schema={{'request': pl.Struct({{'remote_ip': pl.String}})}})"
        ".select(k=pl.col('request').struct[0])")


def in_clickhouse(sql: str) -> str:
    return f"{CLICKHOUSE} {shlex.quote(sql)}"


def in_duckdb(sql: str, keep_order: bool = False, settings: str = "") -> str:
    query = (f"{settings}SET preserve_insertion_order={keep_order}; COPY ({sql}) TO '/dev/stdout' "
             r"(FORMAT csv, HEADER false, DELIMITER '\t', QUOTE '', USE_TMP_FILE false)")
    return f"duckdb -c {shlex.quote(query)}"


def ask(clickhouse: str, sql: str, frame: str, shell: str | None, keep_order: bool = False) -> Commands:
    """One question, as a SELECT for ClickHouse, one for DuckDB, a Polars frame and a shell command."""
    script = (f"import sys, polars as pl; {frame}.sink_csv(sys.stdout.buffer, include_header=False, separator='\\t', "
              f"quote_style='never', maintain_order={keep_order}, engine='streaming')")
    commands = {"ClickHouse": in_clickhouse(clickhouse), "DuckDB": in_duckdb(sql, keep_order),
                "Polars": f"python -c {shlex.quote(script)}"}
    if shell:
        commands["awk" if shell.startswith("awk") else "sort"] = shell
    return commands


def by_count(keys: Keys, limit: int | None = None) -> Commands:
    first, head = (f" LIMIT {limit}", f".head({limit})") if limit else ("", "")
    return ask(
        f"SELECT count() AS n, k FROM {keys.clickhouse} GROUP BY k ORDER BY n DESC, k{first}",
        f"SELECT count(*) AS n, k FROM {keys.sql} GROUP BY k ORDER BY n DESC, k{first}",
        f"{keys.polars}.group_by('k').len().select('len', 'k').sort('len', 'k', descending=[True, False]){head}",
        keys.shell and f"{keys.shell} | {SORT} | uniq -c | {SORT} -snr | sed -E 's/^ *([0-9]+) /\\1\\t/"
        + (f"; {limit}q'" if limit else "'"),
        keep_order=True)


def top(keys: Keys) -> Commands:
    return by_count(keys, 10)


def at_most(keys: Keys, times: int) -> Commands:
    rare = "uniq -u" if times == 1 else f"uniq -c | awk '$1 <= {times} {{ print $2 }}'"
    return ask(f"SELECT k FROM {keys.clickhouse} GROUP BY k HAVING count() <= {times}",
               f"SELECT k FROM {keys.sql} GROUP BY k HAVING count(*) <= {times}",
               f"{keys.polars}.group_by('k').len().filter(pl.col('len') <= {times}).select('k')",
               f"{keys.shell} | {SORT} | {rare}")


def distinct(keys: Keys, in_order: bool = False) -> Commands:
    order, sort = (" ORDER BY k", ".sort('k')") if in_order else ("", "")
    return ask(f"SELECT k FROM {keys.clickhouse} GROUP BY k{order}",
               f"SELECT DISTINCT k FROM {keys.sql}{order}", f"{keys.polars}.unique(){sort}",
               f"{keys.shell} | {SORT} -u", keep_order=in_order)


def clickhouse_join(a: Keys, b: Keys, kind: str) -> str:
    """Grouping both sides at once uses every core, and can spill."""
    both = f"SELECT k, 1 AS side FROM {a.clickhouse} UNION ALL SELECT k, 2 AS side FROM {b.clickhouse}"
    return f"SELECT k FROM ({both}) GROUP BY k HAVING groupBitOr(side) = {3 if kind == 'semi' else 1}"


def duckdb_join(a: Keys, b: Keys, kind: str) -> str:
    return f"SELECT DISTINCT k FROM {a.sql} {kind} JOIN {b.sql} AS b USING (k)"


def join(a: Keys, b: Keys, kind: str) -> Commands:
    """The distinct keys of `a` that `b` has (kind "semi") or lacks ("anti")."""
    columns = "-12" if kind == "semi" else "-23"
    return ask(clickhouse_join(a, b, kind), duckdb_join(a, b, kind),
               f"{a.polars}.join({b.polars}, on='k', how='{kind}').unique()",
               f"comm {columns} <({a.shell} | {SORT} -u) <({b.shell} | {SORT} -u)")


def intersection_in_a_gigabyte(a: Keys, b: Keys) -> Commands:
    """Polars is left out, as its memory cannot be limited."""
    sort = "sort -S 500M -u"
    return {
        "ClickHouse": in_clickhouse(
            f"{clickhouse_join(a, b, 'semi')} SETTINGS max_bytes_before_external_group_by = 500000000"),
        "DuckDB": in_duckdb(duckdb_join(a, b, "semi"), settings="SET memory_limit='1GB'; "),
        "sort": f"comm -12 <({a.shell} | {sort}) <({b.shell} | {sort})",
    }


def listed_rows(log: Input, wanted: Input) -> Commands:
    rows, keys = log_rows(log), lines(wanted)
    return ask(f"SELECT line FROM {rows.clickhouse} WHERE k IN (SELECT k FROM {keys.clickhouse})",
               f"SELECT line FROM {rows.sql} SEMI JOIN {keys.sql} USING (k)",
               f"{rows.polars}.join({keys.polars}, on='k', how='semi').select('line')",
               f"awk 'NR == FNR {{ wanted[$1]; next }} $1 in wanted' {wanted} {log}")


def first_rows(log: Input) -> Commands:
    rows = log_rows(log)
    return ask(f"SELECT any(line) FROM {rows.clickhouse} GROUP BY k SETTINGS max_threads = 1",
               f"SELECT arg_min(line, n) FROM (SELECT *, row_number() OVER () AS n FROM {rows.sql}) GROUP BY k",
               f"{rows.polars}.unique('k', keep='first').select('line')", f"awk '!seen[$1]++' {log}", keep_order=True)


def whole_processes(commands: Commands) -> Commands:
    """For a job so short that start-up is the point. ClickHouse's is not timed."""
    return {peer: command for peer, command in commands.items() if peer != "ClickHouse"}


def piped(file: Input, commands: Commands) -> Commands:
    return {peer: f"cat {file} | {command}" for peer, command in commands.items()}
