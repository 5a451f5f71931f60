"""Questions about an access log, as each peer asks them best."""

import shlex

from inputs import Input
from peers import Commands, clickhouse_lines, in_clickhouse, in_duckdb, read_csv

BATCH = ("top --ip", "count -c status", "top -c path --where 'status>=400'", "count --every 1h --zone UTC",
         "top -c path --weight bytes")


def clickhouse_requests(log: Input) -> str:
    """Only the columns that a query uses are computed."""
    return (f"(WITH splitByChar(' ', line, 10) AS f SELECT substring(line, 1, position(line, ' ') - 1) AS client, "
            "substring(line, position(line, '[') + 1, 17) AS minute, f[7] AS path, toUInt16(f[9]) AS status, "
            f"toUInt64(f[10]) AS bytes FROM {clickhouse_lines(log)})")


def duckdb_requests(log: Input) -> str:
    """The generated log has no query strings, so a path is a whole field."""
    columns = ("client: 'VARCHAR', a: 'VARCHAR', b: 'VARCHAR', time: 'VARCHAR', c: 'VARCHAR', d: 'VARCHAR', "
               "path: 'VARCHAR', e: 'VARCHAR', status: 'USMALLINT', bytes: 'UBIGINT'")
    table = read_csv(log, columns, "header=false, quote='', escape='', delim=' ', strict_mode=false")
    return f"(SELECT client, time[2:18] AS minute, path, status, bytes FROM {table})"


def both(log: Input, query: str, clickhouse: dict[str, str] | None = None,
         duckdb: dict[str, str] | None = None) -> Commands:
    return {"DuckDB": in_duckdb(query.format(log=duckdb_requests(log), **(duckdb or {})), keep_order=True),
            "ClickHouse": in_clickhouse(query.format(log=clickhouse_requests(log), **(clickhouse or {})))}


def leaders(log: Input, measure: str, key: str, where: str = "true") -> Commands:
    return both(log, f"SELECT {measure} AS n, {key} FROM {{log}} WHERE {where} GROUP BY {key} ORDER BY n DESC, {key} "
                     "LIMIT 10")


def by_minute(log: Input) -> Commands:
    """The time is parsed once for each minute, which is right only for a log with one offset."""
    return both(log, "SELECT count(*), {start} AS start FROM {log} GROUP BY minute ORDER BY start",
                {"start": "formatDateTime(parseDateTime(minute, '%d/%b/%Y:%H:%i', 'UTC'), '%FT%TZ', 'UTC')"},
                {"start": "strftime(strptime(minute, '%d/%b/%Y:%H:%M'), '%Y-%m-%dT%H:%M:00Z')"})


def batch_job(log: Input) -> str:
    return f"batch <(printf '%s\\n' {shlex.join(BATCH)}) {log}"


def batch(log: Input) -> Commands:
    """Grouping sets. Only the number of rows is compared, as their form differs."""
    sets = ("SELECT grouping(client, status, hour, path, failed) AS g, client, status, hour, path, failed, "
            "CASE WHEN g = 29 THEN sum(bytes) ELSE count(*) END AS n FROM (SELECT *, substring(minute, 1, 14) AS hour, "
            "CASE WHEN status >= 400 THEN path ELSE '' END AS failed FROM {log}) "
            "GROUP BY GROUPING SETS ((client), (status), (hour), (path), (failed))")
    return both(log, f"SELECT * FROM ({sets}) WHERE g != 30 OR failed != '' {{limit}}",
                {"limit": "ORDER BY g, n DESC LIMIT 10 BY g"},
                {"limit": "QUALIFY row_number() OVER (PARTITION BY g ORDER BY n DESC) <= 10"})
