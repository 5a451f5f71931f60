// Runs one SELECT in ClickHouse's embedded engine and prints its rows. Node's start-up is no part of ClickHouse, so the
// query's own time goes to the file that $OWN_SECONDS names.
"use strict";
const fs = require("fs");
const chdb = require("chdb");

const session = new chdb.Session();
if (process.argv[2] === "--version") {
  process.stdout.write(session.query("SELECT version()", "TSVRaw"));
} else {
  session.query("SET engine_file_truncate_on_insert = 1");
  const start = process.hrtime.bigint();
  session.query(`INSERT INTO FUNCTION file('/dev/stdout', TSVRaw) ${process.argv[2]}`);
  const seconds = Number(process.hrtime.bigint() - start) / 1e9;
  if (process.env.OWN_SECONDS) fs.writeFileSync(process.env.OWN_SECONDS, `${seconds}`);
}
session.cleanup();
