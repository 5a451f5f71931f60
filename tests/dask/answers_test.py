"""A cluster gives the answers of one machine."""

import gzip
import json
import shlex
import struct

from harness import HASHCUT, ROOT, DriverTest


class Answers(DriverTest):
    @classmethod
    def setUpClass(cls):
        cls.start_cluster(workers=3)

    def test_every_command(self):
        self.generate("a", "queries -n 60000 --distinct 30000 --skew flat")
        self.generate("b", "queries -n 50000 --distinct 30000 --first-key 20000 --seed 1")
        self.generate("c", "queries -n 50000 --distinct 40000 --seed 2")
        for job in ("top -n 25 a b", "count --min 2 --max 5 a", "count --order key --format json b", "union a b",
                    "once a", "at-most 3 a --total", "intersect a b c", "intersect a c --with b",
                    "subtract a --minus b c", "at-least 3 a b", "diff a b", "diff --total a --with b c"):
            self.assert_same_answer(*job.split())

    def test_typed_keys_and_selectors(self):
        self.generate("logs/today", "log -n 20000 --distinct 3000")
        self.write("logs/old.gz", gzip.compress(self.hashcut("gen", "log", "-n", "5000", "--seed", "1")))
        self.write("packed", struct.pack("<6i", 5, -7, 100, 5, -20, 9))
        self.write("orders", (ROOT / "datasets/orders.csv").read_bytes())
        self.write("events", (ROOT / "datasets/events.jsonl").read_bytes())
        for job in ("top --ip --weight 10 --where 9=200 logs", "count -f -1,9 -i logs", "once --binary i32 packed",
                    "intersect --ip --mask 16,48 logs/today logs/old.gz", "count -c customer orders",
                    "subtract --ip -f 1 -j request.remote_ip logs events"):
            self.assert_same_answer(*job.split())

    def test_differences(self):
        self.write("old", b'id,note,seen\n10,"two\nlines",1\n9,\xff,1\n,no key,1\n7,same,1\n8,a,1\n8,b,1\n')
        self.write("new", gzip.compress(b"note;id;more\r\nsame;7;x\r\nb;8;x\r\nfresh;100;x\r\nother;9;x\r\n"))
        self.write("zero", b"two\nlines\0\xfe\0\xff\0one\0")
        self.write("empty", b"")
        self.generate("log", "log -n 300")
        for job in ("diff -c id old new", "diff --int -c id --format json old new", "diff -z zero empty",
                    "diff -c id --ignore note --total --format json old new", "diff --ip --mask 8 empty log"):
            self.assert_same_answer(*job.split())
        messages = self.finish(self.start_driver(*"diff -c id --exit-code old new".split()), status=3)[1]
        self.assertIn('only old has the column "seen"', messages)
        self.assertEqual(self.finish(self.start_driver(*"diff -c id --exit-code old old".split()))[0], b"")
        self.finish(self.start_driver(*"at-least 2 -c id --exit-code old".split()), status=3)

    def test_log_questions(self):
        self.write("log", (ROOT / "datasets/incident.log").read_bytes())
        self.write("weights", b"a 0.5\nb -1\na -\na 1e-9\nc 1.5e19\nc -1.499e19\na 2\n" * 500)
        for job in ("top -n 2 --ip --per status --distinct path log", "count --every 5m --zone Asia/Kolkata log",
                    "count -c method --every 10m --weight bytes --by mean --format csv --since 5200w log",
                    "top --mask 8 -c client,status --where status>=400 --format json log",
                    "count -c path --distinct client --min 3 --until 2027-01-02T10:20Z log",
                    "once --ip -c client,method --format table log", "intersect --int -c status,path log log",
                    "count -f 1 --weight 2 weights", "top -f 1 --weight 2 --by min weights"):
            self.assert_same_answer(*job.split())

    def test_awkward_keys_and_names(self):
        keys = [b"a", b"cr\r\r", b"7\ttab", b" blank ", b"\xff\xfe", b"\xef\xbb\xbfmark", b"#Fields:", br'"a\nb"', b""]
        self.write("-a $(b) c", b"\n".join(keys * 2 + keys[1:4]) + b"\n")
        self.write("other", b"\n".join(keys[:6]))
        self.write("zero", b"two\nlines\0one\0two\nlines\0")
        self.write("table", b'k\n"two\nlines"\nb\n"two\nlines"\nb\n#\nz\n')
        self.assert_same_answer("count", "--", "-a $(b) c")
        self.assert_same_answer("count", "--raw", "./-a $(b) c")
        self.assert_same_answer("intersect", "./-a $(b) c", "other")
        self.assert_same_answer("count", "-z", "zero")
        self.assert_same_answer("count", "-c", "k", "table")
        self.assert_same_answer("distinct", "-c", "k", "--format", "json", "table")

    def test_keys_that_look_like_json_strings_stay_apart(self):
        keys = ["a\nb", r'"a\nb"', json.dumps(r'"a\nb"'), "a\rb", r'"a\rb"', "a\r", r'"a\r"', "a"]
        self.write("cells", "".join(json.dumps({"k": key}) + "\n" for key in keys).encode())
        self.write("lines", "".join(key + "\r\n" for key in keys[1:]).encode())
        self.write("table", b'k,n\n"a\rb",1\n')
        for job in ("count -j k cells", "distinct -j k cells", "count lines", "distinct lines", "count --raw lines",
                    "once --raw lines", "intersect -j k -f 0 cells lines", "intersect -f 0 -j k lines cells",
                    "top -f 1 --weight n table"):
            self.assert_same_answer(*job.split())

    def test_an_option_that_the_driver_has_never_heard_of(self):
        wrapper = self.folder / "wrapper"
        wrapper.write_text(f"""#!/bin/bash
[[ $1 == docs ]] && {{ {shlex.quote(HASHCUT)} "$@" | sed s/ignore-case/novel/; exit; }}
exec {shlex.quote(HASHCUT)} "${{@/#--novel/--ignore-case}}"
""")
        wrapper.chmod(0o755)
        self.write("a", b"x\nX\n")
        self.assertEqual(self.finish(self.start_driver("count", "--novel", "a", program=wrapper))[0], b"2\tx\n")

    def test_each_operand_is_read_in_its_own_way(self):
        self.write("latin", b"1,caf\xe9\n")
        self.write("utf8", "café;2\n".encode())
        job = "intersect -d , -f 2 --encoding latin1 -d ; -f 1 --encoding utf-8 latin utf8"
        self.assertEqual(self.finish(self.start_driver(*job.split()))[0], "café\n".encode())
        self.assert_same_answer(*"distinct -d , -d ; -f 2 utf8".split())

    def test_a_slice_with_no_keys_is_no_error(self):
        self.write("a", b"no address here\n" * 3000 + b"192.0.2.1\n")
        output, messages = self.finish(self.start_driver("top", "--ip", "a"))
        self.assertEqual(output, b"1\t192.0.2.1\n")
        self.assertIn("skipped 3,000", messages)

    def test_a_wrong_selector_is_an_error(self):
        self.write("a", b"no address here\n" * 3000)
        output, messages = self.finish(self.start_driver("top", "--ip", "a"), status=1)
        self.assertEqual(output, b"")
        self.assertIn("check the selector", messages)

    def test_filters_are_those_of_one_machine(self):
        self.generate("a", "ints -n 50000 --distinct 20000")
        for options in ("--int --capacity 30000 --layout classic --fpr 0.001", "--capacity 30000 --counting"):
            with self.subTest(options):
                self.hashcut("bloom", "build", "-o", "one", "a", *options.split())
                self.finish(self.start_driver("bloom", "build", "-o", "many", "a", *options.split()))
                self.assertEqual((self.folder / "many").read_bytes(), (self.folder / "one").read_bytes())

    def test_a_filter_is_sized_for_the_distinct_keys(self):
        self.generate("a", "ints -n 60000 --distinct 20000 --skew shuffled")
        self.finish(self.start_driver("bloom", "build", "--int", "-o", "filter", "a"))
        self.assertEqual(json.loads(self.hashcut("bloom", "info", "--format", "json", "filter"))["capacity"], 20000)
        self.assertEqual(self.hashcut("bloom", "query", "filter", "a"), (self.folder / "a").read_bytes())


class WithoutScheduler(DriverTest):
    def test_local_cluster_writes_a_file_and_shows_progress(self):
        self.generate("a", "ips -n 20000")
        output, messages = self.finish(self.start_driver("count", "--ip", "a", "-o", "out", "--progress"))
        self.assertEqual(output, b"")
        self.assertEqual((self.folder / "out").read_bytes(), self.hashcut("count", "--ip", "a"))
        self.assertIn("reading: 3 of 3", messages)
        self.assertIn("grouping: 4 of 4", messages)

    def test_what_cannot_be_honoured_is_refused(self):
        self.write("a", b"x\n")
        for job, named in (("distinct --rows a", "--rows"), ("intersect --approx a a", "--approx"),
                           ("once --order input a", "--order input"), ("count --slice 1/2 a", "--slice"),
                           ("filter a", "filter"), ("top", "standard input"), ("top -", "'-'"), ("top --no1 a", "no1"),
                           ("top --fpr 0.1 a", "--fpr"), ("bloom build a", "-o"), ("top --parts 0 a", "--parts"),
                           ("top --total a", "--total"), ("top -m 1M a", "16M"), ("once -f 1 -f 2 a", "selectors"),
                           ("top .", "work directory"), ("top --with a a", "--with"), ("top a -o a.xz", "a.xz")):
            with self.subTest(job):
                self.assertIn(named, self.finish(self.start_driver(*job.split()), status=2)[1])

    def test_missing_files_are_named(self):
        self.write("a", b"x\n")
        self.assertIn("absent", self.finish(self.start_driver("top", "absent"), status=1)[1])
        self.assertIn("no/out", self.finish(self.start_driver("top", "a", "-o", "no/out"), status=1)[1])
