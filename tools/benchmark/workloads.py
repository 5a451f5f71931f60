"""What is measured: a hashcut command and its rivals."""

from dataclasses import dataclass

import log_questions
import peers
from answers import Match
from inputs import Input, Inputs
from peers import Commands, lines

MEBIBYTES = 256
BUDGET = f"-m {MEBIBYTES}M"
GROUPS = ("main", "logs", "shapes", "scaling", "disk")


@dataclass(frozen=True)
class Workload:
    name: str
    title: str
    group: str
    inputs: tuple[Input, ...]
    command: str
    rivals: Commands  # in the scaling group, hashcut itself at another setting
    match: Match | None  # None: the rival works on other input
    tolerance: int = 0  # lines
    # For commands that print nothing: one that prints the answer afterwards, for hashcut and for the rival.
    probes: tuple[str | None, str | None] = (None, None)
    memory_left: int | None = None  # bytes for the programs and the page cache; another process holds the rest


def race(group: str, name: str, title: str, job: str, files: tuple[Input, ...], rivals: Commands,
         match: Match = Match.LINES, tolerance: int = 0) -> Workload:
    command = f"hashcut {job} {' '.join(file.name for file in files)} {BUDGET}"
    return Workload(name, title, group, files, command, rivals, match, tolerance)


def main_group(data: Inputs) -> list[Workload]:
    def top(name: str, title: str, options: str, file: Input, keys: peers.Keys) -> Workload:
        return race("main", name, title, f"top {options}".strip(), (file,), peers.top(keys), Match.TOP)

    ints_a, ints_b = lines(data.ints_a, "UINTEGER"), lines(data.ints_b, "UINTEGER")
    queries = (data.queries_a, data.queries_b)
    shared = peers.join(lines(data.queries_a), lines(data.queries_b), "semi")
    return [
        top("top-log", "top --ip, access log, 10M lines", "--ip", data.log, peers.log_clients(data.log)),
        top("top-ips-zipf", "top --ip, 100M addresses, Zipf", "--ip", data.ips_zipf, lines(data.ips_zipf)),
        top("top-ips-flat", "top --ip, 100M addresses, 63% distinct", "--ip", data.ips_flat, lines(data.ips_flat)),
        race("main", "once-ints", "once --int, 100M 32-bit values", "once --int", (data.ints_a,),
             peers.at_most(ints_a, 1)),
        race("main", "at-most-ints", "at-most 2 --int, 100M 32-bit values", "at-most 2 --int", (data.ints_a,),
             peers.at_most(ints_a, 2)),
        race("main", "intersect-ints", "intersect --int, 2 x 100M 32-bit values", "intersect --int",
             (data.ints_a, data.ints_b), peers.join(ints_a, ints_b, "semi")),
        race("main", "intersect-queries", "intersect, 2 x 30M queries", "intersect", queries, shared),
        race("main", "intersect-approx", "intersect --approx, 2 x 30M queries", "intersect --approx", queries,
             shared, Match.COUNT, data.queries_a.records // 100),
        race("main", "distinct-queries", "distinct, 30M queries", "distinct", (data.queries_a,),
             peers.distinct(lines(data.queries_a))),
        top("top-queries", "top, 50M queries, Zipf", "", data.queries_zipf, lines(data.queries_zipf)),
        race("main", "distinct-urls", "distinct, 10M URLs", "distinct", (data.urls,),
             peers.distinct(lines(data.urls))),
        race("main", "once-ids", "once --int, 50M 64-bit values", "once --int", (data.ids,),
             peers.at_most(lines(data.ids, "UBIGINT"), 1)),
        top("top-gzip", "top --ip, the log as one .gz", "--ip", data.log_gz, peers.log_clients(data.log_gz)),
        top("top-csv", "top -c, quoted CSV, 10M rows", "-c client", data.csv, peers.csv_clients(data.csv)),
        top("top-json", "top -j, JSON Lines, 10M rows", "-j request.remote_ip", data.json,
            peers.json_clients(data.json)),
        *bloom_workloads(*queries),
    ]


def bloom_workloads(a: Input, b: Input) -> list[Workload]:
    build = f"hashcut bloom build --capacity {a.records} {a} {BUDGET} -o"
    ours = Input("a.filter", f"{build} a.filter", needs=(a,), writes_itself=True)
    theirs = Input("a.bloom", f"bloom create -n {a.records} a.bloom <{a}", needs=(a,), writes_itself=True)
    sample = f"head -n 1000000 {a} |"
    return [
        Workload("bloom-build", "bloom build, 30M queries", "main", (a,), f"{build} built.filter",
                 {"DCSO": f"bloom create -n {a.records} built.bloom <{a}"}, Match.BYTES,
                 probes=(f"{sample} hashcut bloom query built.filter", f"{sample} bloom check built.bloom")),
        Workload("bloom-query", "bloom query, 30M queries", "main", (ours, theirs, b),
                 f"hashcut bloom query {ours} {b} {BUDGET}", {"DCSO": f"bloom check {theirs} <{b}"}, Match.COUNT,
                 b.records // 100),
    ]


def logs_group(data: Inputs) -> list[Workload]:
    def ask(name: str, job: str, rivals: Commands, match: Match = Match.TOP) -> Workload:
        return race("logs", name, f"{job.removesuffix(' --zone UTC')}, 10M lines", job, (data.log,), rivals, match)

    log, packed = data.log, data.log_gz
    return [
        ask("failing-paths", "top -c path --where 'status>=400'",
            log_questions.leaders(log, "count(*)", "path", "status >= 400")),
        ask("by-minute", "count --every 1m --zone UTC", log_questions.by_minute(log), Match.BYTES),
        ask("paths-by-client", "top --ip --distinct path",
            log_questions.leaders(log, "count(DISTINCT path)", "client")),
        ask("largest-replies", "top -c path --weight bytes --by max", log_questions.leaders(log, "max(bytes)", "path")),
        Workload("batch", "batch, five questions, the log as one .gz", "logs", (packed,),
                 f"hashcut {log_questions.batch_job(packed)} {BUDGET}", log_questions.batch(packed), Match.COUNT, 20),
    ]


def shapes_group(data: Inputs) -> list[Workload]:
    def shape(name: str, title: str, job: str, file: Input, rivals: Commands, match: Match = Match.LINES) -> Workload:
        return race("shapes", name, title, job, (file,), rivals, match)

    def pipe(name: str, title: str, job: str, file: Input, rivals: Commands, match: Match) -> Workload:
        return Workload(name, title, "shapes", (file,), f"cat {file} | hashcut {job} {BUDGET}",
                        peers.piped(file, rivals), match)

    def library(name: str, title: str, job: str, file: Input, rivals: Commands) -> Workload:
        return Workload(name, title, "shapes", (file,), f"hashcut_callback_job {job} {file} {MEBIBYTES}", rivals,
                        Match.LINES)

    stdin, queries = lines(peers.STDIN), lines(data.queries)
    return [
        pipe("pipe-top", "top --ip, pipe, 30M addresses", "top --ip", data.ips, peers.top(stdin), Match.TOP),
        pipe("pipe-distinct", "distinct, pipe, 30M queries", "distinct", data.queries_a, peers.distinct(stdin),
             Match.LINES),
        shape("text-ips", "top, 30M addresses as text", "top", data.ips, peers.top(lines(data.ips)), Match.TOP),
        shape("text-ints", "once, 30M integers as text", "once", data.ints,
              peers.at_most(lines(data.ints, "UINTEGER"), 1)),
        shape("sequential", "once --int, 30M sequential ids", "once --int", data.sequential,
              peers.at_most(lines(data.sequential, "UINTEGER"), 1)),
        shape("few-networks", "top --ip, 30M addresses from 8 networks", "top --ip", data.few_networks,
              peers.top(lines(data.few_networks)), Match.TOP),
        shape("ipv6", "top --ip, 20M IPv6 addresses", "top --ip", data.ipv6, peers.top(lines(data.ipv6)), Match.TOP),
        shape("count", "count, 20M queries, Zipf", "count", data.queries, peers.by_count(queries), Match.BYTES),
        shape("order-key", "distinct --order key, 30M queries", "distinct --order key", data.queries_a,
              peers.distinct(lines(data.queries_a), in_order=True), Match.BYTES),
        race("shapes", "subtract", "subtract, 2 x 30M queries", "subtract", (data.queries_a, data.queries_b),
             peers.join(lines(data.queries_a), lines(data.queries_b), "anti")),
        race("shapes", "filter", "filter --ip, access log, 10M lines", "filter --ip --in",
             (data.blocklist, data.log), peers.listed_rows(data.log, data.blocklist)),
        shape("rows", "distinct --ip --rows, access log, 10M lines", "distinct --ip --rows", data.log,
              peers.first_rows(data.log)),
        shape("json-shapes", "top -j, 10M rows, no two of one shape", "top -j request.remote_ip", data.json_shapes,
              peers.top(peers.json_clients(data.json_shapes)), Match.TOP),
        library("library-distinct", "distinct, C++ callback, 30M queries", "distinct", data.queries_a,
                peers.distinct(lines(data.queries_a))),
        library("library-once", "once --int, C++ callback, 100M values", "once-int", data.ints_a,
                peers.at_most(lines(data.ints_a, "UINTEGER"), 1)),
        Workload("small", "top --ip, 1 MB log, default budget", "shapes", (data.small_log,),
                 f"hashcut top --ip {data.small_log}",
                 peers.whole_processes(peers.top(peers.log_clients(data.small_log))), Match.TOP),
    ]


def scaling_group(data: Inputs, main: dict[str, Workload]) -> list[Workload]:
    def against_itself(base: Workload, label: str, command: str, rival: Commands,
                       smaller: tuple[Input, ...] = ()) -> Workload:
        return Workload(f"{base.name}-{label}", base.title, "scaling", base.inputs + smaller, command, rival,
                        None if smaller else base.match)

    workloads = []
    for base in (main[name] for name in ("top-log", "top-ips-flat", "once-ints", "intersect-queries", "top-queries")):
        alone = f"{base.command} -t 1"
        workloads += [
            against_itself(base, "32M", base.command.replace(BUDGET, "-m 32M"), {"256M": base.command}),
            against_itself(base, "threads", f"{base.command} -t 2", {"one thread": alone}),
            # Two processes share nothing, so this shows what two cores of the machine can give.
            against_itself(base, "pair", f"{alone} >/dev/null & {alone} && wait $!", {"one job": alone}),
        ]
    for base, tenth in ((main["once-ints"], data.ints_tenth), (main["distinct-queries"], data.queries_tenth)):
        rival = {"a tenth of the input": base.command.replace(base.inputs[0].name, tenth.name)}
        workloads.append(against_itself(base, "tenfold", base.command, rival, (tenth,)))
    return workloads


def disk_group(data: Inputs) -> list[Workload]:
    a, b = data.large_a, data.large_b
    return [Workload("intersect-on-disk", "intersect, 2 x 150M queries", "disk", (a, b),
                     f"hashcut intersect {a} {b} {BUDGET}", peers.intersection_in_a_gigabyte(lines(a), lines(b)),
                     Match.LINES, memory_left=3 * 2**30)]


def all_workloads(scale: float) -> list[Workload]:
    data = Inputs(scale)
    main = main_group(data)
    scaling = scaling_group(data, {workload.name: workload for workload in main})
    return main + logs_group(data) + shapes_group(data) + scaling + disk_group(data)
