"""The workloads that reconcile two files: diff, the rows of a key, and lookups in lists."""

import peers
from answers import Match
from inputs import Input, Inputs
from peers import Commands, ask, in_duckdb, lines, read_csv
from workloads import BUDGET, Workload, race

AS_EXPORT = r"""awk 'BEGIN { print "id,name,city,amount" }
  { printf "%d,user%d,city%d,%d.%02d\n", $1, $1 * 7 % 10000019, $1 % 1000, $1 % 9973, $1 % 100 }'"""
EDITED = r"""awk -F, -v OFS=, 'NR > 1 && $1 % 100 == 7 { $4 = "0.5" } NR == 1 || $1 % 1000 != 1'"""
AS_RANGES = r"""awk -F. '{ printf "%d.%d.%d.%d/30\n", $1, $2, $3, $4 - $4 % 4 }'"""
AS_HOSTS = r"""awk '{ printf "www.site%d.example\n", $1 }'"""
AS_DOMAINS = r"""awk '{ printf "site%d.example\n", $1 }'"""


def differences(old: Input, new: Input) -> Commands:
    """The four totals, for exports in which each id occurs once."""
    columns = "id: 'BIGINT', name: 'VARCHAR', city: 'VARCHAR', amount: 'VARCHAR'"
    a, b = (read_csv(file, columns, "header=true, delim=','") for file in (old, new))
    equal = "a.name = b.name AND a.city = b.city AND a.amount = b.amount"
    sql = (f"SELECT unnest([count_if(b.id IS NULL), count_if(a.id IS NULL), count_if(NOT ({equal})), "
           f"count_if({equal})]), unnest(['removed', 'added', 'changed', 'same']) "
           f"FROM {a} AS a FULL JOIN {b} AS b ON a.id = b.id")
    return {"DuckDB": in_duckdb(sql)}


def repeated(keys: peers.Keys) -> Commands:
    return ask(f"SELECT k FROM {keys.clickhouse} GROUP BY k HAVING count() >= 2",
               f"SELECT k FROM {keys.sql} GROUP BY k HAVING count(*) >= 2",
               f"{keys.polars}.group_by('k').len().filter(pl.col('len') >= 2).select('k')",
               f"{keys.shell} | {peers.SORT} | uniq -d")


def last_rows(log: Input) -> Commands:
    rows = peers.log_rows(log)
    return ask(f"SELECT anyLast(line) FROM {rows.clickhouse} GROUP BY k SETTINGS max_threads = 1",
               f"SELECT arg_max(line, n) FROM (SELECT *, row_number() OVER () AS n FROM {rows.sql}) GROUP BY k",
               f"{rows.polars}.unique('k', keep='last').select('line')", None, keep_order=True)


def repeated_rows(log: Input) -> Commands:
    rows = peers.log_rows(log)
    twice = "(SELECT k FROM {} GROUP BY k HAVING count(*) >= 2)"
    return ask(f"SELECT line FROM {rows.clickhouse} WHERE k IN {twice.format(rows.clickhouse)}",
               f"SELECT line FROM {rows.sql} SEMI JOIN {twice.format(peers.log_clients(log).sql)} USING (k)",
               f"{rows.polars}.filter(pl.col('k').is_duplicated()).select('line')", None)


def lookup(table: Input, keys: Input) -> Commands:
    """The first column of `table` is its key, and occurs once."""
    whole = read_csv(table, "line: 'VARCHAR'", r"header=true, quote='', escape='', delim='\t'")
    entries = f"(SELECT line[:instr(line, ',') - 1]::BIGINT AS k, line FROM {whole})"
    frame = (f"pl.scan_csv('{table}', quote_char=None, separator='\\t', new_columns=['line'], infer_schema=False)"
             ".with_columns(k=pl.col('line').str.splitn(',', 2).struct[0].cast(pl.UInt32))")
    asked = lines(keys, "UINTEGER")
    listed = f"(SELECT toUInt32OrNull(splitByChar(',', line, 1)[1]) AS k, line FROM {peers.clickhouse_lines(table)})"
    return ask(f"SELECT line, k FROM {asked.clickhouse} AS a JOIN {listed} AS b USING (k) SETTINGS max_threads = 1, "
               "query_plan_join_swap_table = false",
               f"SELECT line, k FROM (SELECT k, row_number() OVER () AS n FROM {asked.sql}) JOIN {entries} USING (k) "
               "ORDER BY n",
               f"{asked.polars}.join({frame}, on='k', maintain_order='left').select('line', 'k')", None,
               keep_order=True)


def under_domains(domains: Input, hosts: Input) -> Commands:
    """The peers are told that only the parent of a host can be listed."""
    listed, asked = lines(domains), lines(hosts)
    return ask(f"SELECT k FROM {asked.clickhouse} WHERE substring(k, position(k, '.') + 1) IN "
               f"(SELECT k FROM {listed.clickhouse})",
               f"SELECT a.k FROM {asked.sql} AS a SEMI JOIN {listed.sql} AS b ON a.k[instr(a.k, '.') + 1:] = b.k",
               f"{asked.polars}.with_columns(parent=pl.col('k').str.splitn('.', 2).struct[1])"
               f".join({listed.polars}, left_on='parent', right_on='k', how='semi').select('k')", None)


def reconciling_workloads(scale: float) -> list[Workload]:
    data = Inputs(scale)

    def gen(name: str, kind: str, records: float, distinct: float, skew: str, seed: int = 1, then: str = "") -> Input:
        count = max(int(records * scale), 1)
        recipe = f"hashcut gen {kind} -n {count} --distinct {max(int(distinct * scale), 1)} --skew {skew} --seed {seed}"
        return Input(name, f"{recipe} | {then}" if then else recipe, count)

    def tenfold(name: str, title: str, kind: str, option: str, entries: float, then: str = "") -> Workload:
        """A list and an input of 30 million records, against a tenth of both."""
        files = [(gen(f"{name}-list{suffix}.txt", kind, entries * share, 4 * entries * share, "flat", then=then),
                  gen(f"{name}-input{suffix}.txt", kind, 3e7 * share, 4 * entries * share, "flat", seed=2))
                 for suffix, share in (("", 1), ("-tenth", 0.1))]
        whole, tenth = (f"hashcut filter {option} --in {listed} {asked} {BUDGET}" for listed, asked in files)
        return Workload(f"{name}-tenfold", title, "scaling", (*files[0], *files[1]), whole,
                        {"a tenth of the input": tenth}, None)

    old = gen("export-old.csv", "ints", 2e7, 2e7, "shuffled", then=AS_EXPORT)
    new = gen("export-new.csv", "ints", 2e7, 2e7, "shuffled", seed=2, then=f"{AS_EXPORT} | {EDITED}")
    owners = gen("owners.csv", "ints", 1e6, 1e6, "shuffled", then=AS_EXPORT)
    few_ids, many_ids = gen("few-ids.txt", "ints", 2e7, 2e6, "flat"), gen("many-ids.txt", "ints", 2e7, 4e7, "flat")
    domains = gen("domains.txt", "ints", 1e6, 1e7, "flat", then=AS_DOMAINS)
    hosts = gen("hosts.txt", "ints", 2e7, 1e7, "zipf", seed=2, then=AS_HOSTS)
    show = "filter --int --list-key id --show-match --in"
    return [
        race("main", "diff", "diff --int -c id --total, 2 x 20M rows", "diff --int -c id --total", (old, new),
             differences(old, new), Match.BYTES),
        race("shapes", "at-least", "at-least 2, 30M queries", "at-least 2", (data.queries_a,),
             repeated(lines(data.queries_a))),
        race("shapes", "last-rows", "distinct --ip --rows --keep last, access log, 10M lines",
             "distinct --ip --rows --keep last", (data.log,), last_rows(data.log)),
        race("shapes", "repeated-rows", "at-least 2 --ip --rows --keep all, access log, 10M lines",
             "at-least 2 --ip --rows --keep all", (data.log,), repeated_rows(data.log)),
        race("shapes", "lookup", "filter --show-match, 20M ids in 1M rows", show, (owners, few_ids),
             lookup(owners, few_ids), Match.BYTES),
        race("shapes", "lookup-large", "filter --show-match, 20M ids in 20M rows", show, (old, many_ids),
             lookup(old, many_ids), Match.BYTES),
        race("shapes", "domains", "filter --domain, 20M hosts in 1M names", "filter --domain --in", (domains, hosts),
             under_domains(domains, hosts)),
        tenfold("filter-keys", "filter, 30M queries in a list of 10M", "queries", "", 1e7),
        tenfold("filter-ranges", "filter --ip, 30M addresses in 3M ranges", "ips", "--ip", 3e6, AS_RANGES),
    ]
