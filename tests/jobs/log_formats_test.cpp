// Parts by name, conditions and times.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using testing::HasSubstr;

class LogFormats : public Example {
 protected:
  // The format that `line` is recognised as, and some of its parts.
  std::string read(const std::string& parts, const std::string& line, const std::string& options = "") {
    return out(
        fmt::format(
            "cat >log; hashcut parts {0} log | sed -n 's/format: //p'; hashcut distinct {0} -c {1} log | tr '\\t' '|'",
            options, parts),
        line + '\n');
  }
};

TEST_F(LogFormats, Access) {
  const std::string rest = R"( [02/Jan/2027:10:15:32 +0000] "GET /a b?c=?d HTTP/1.1" 200 5)";
  EXPECT_EQ(read("client,user,method,url,path,query,protocol,status,bytes", "::1 - Ann Lee" + rest),
            "access\n::1|Ann Lee|GET|/a b?c=?d|/a b|c=?d|HTTP/1.1|200|5\n");
  EXPECT_EQ(read("vhost,client,referrer,agent", "a.example:80 host.lan - -" + rest + R"( "-" "x \"y\" \\" 0.2 "more")"),
            "access\na.example:80|host.lan|-|x \\\"y\\\" \\\\\n");
  EXPECT_EQ(read("vhost,client,user", "a.example 192.0.2.1 ident ann" + rest), "access\na.example|192.0.2.1|ann\n");
  EXPECT_EQ(read("client,path", R"(192.0.2.1 - - [02/Jan/2027:10:15:32 +0000] "GET /cut)"), "access\n192.0.2.1|/cut\n");
}

TEST_F(LogFormats, Proxies) {
  const std::string common = "client,method,path,status,bytes,duration";
  EXPECT_EQ(read(common,
                 "1798884932.779   1080 192.0.2.1 TCP_MISS/200 411 GET http://a.example/x?y - HIER_DIRECT/198.51.100.7 "
                 "text/html"),
            "squid\n192.0.2.1|GET|http://a.example/x|200|411|1.08\n");
  const std::string client = "Jan  2 10:15:33 lb haproxy[7]: 2001:db8::1:5333 [02/Jan/2027:10:15:32.143] ";
  EXPECT_EQ(read(common, client + R"(in~ app/a 0/0/7/14/+25 503 11 - - ---- 2/1/0/0/0 0/0 {a b} "PUT /x HTTP/2.0")"),
            "haproxy\n2001:db8::1|PUT|/x|503|11|0.025\n");
  EXPECT_EQ(read("server,bytes,duration", client + "in db/a 0/-1/5007 212 -- 0/0/0/0/3 0/0"), "haproxy\na|212|5.007\n");
  EXPECT_EQ(read("client,frontend,message", client + "in/tls: SSL handshake failure"),
            "haproxy\n2001:db8::1|in|SSL handshake failure\n");
}

TEST_F(LogFormats, Amazon) {
  const std::string common = "client,method,status,bytes,duration,agent";
  const std::string balancer =
      R"(2027-01-02T10:15:32.186641Z lb 192.0.2.1:2817 10.0.0.1:80 0.001 0.25 0.000 502 200 34 366 "GET http://a.example:80/ HTTP/1.1" "curl/8" - -)";
  EXPECT_EQ(read(common, balancer), "elb\n192.0.2.1|GET|502|366|0.251|curl/8\n");
  EXPECT_EQ(read("type,client,vhost", "h2 " + balancer + R"( arn:x "Root=1" "a.example" "-")"),
            "elb\nh2|192.0.2.1|a.example\n");
  const std::string bucket = "79a5 photos [02/Jan/2027:10:15:32 +0000] 192.0.2.1 - 3E57 ";
  EXPECT_EQ(read(common, bucket + R"(REST.GET.OBJECT a.jpg "GET /a.jpg HTTP/1.1" 200 - 113 113 7 - "-" "curl/8" -)"),
            "s3\n192.0.2.1|GET|200|113|0.007|curl/8\n");
  EXPECT_EQ(read("operation,status,duration", bucket + "BATCH.DELETE.OBJECT a.jpg - 204 - - 113 - - - - -"),
            "s3\nBATCH.DELETE.OBJECT|204|-\n");
}

TEST_F(LogFormats, SyslogAndWhatItCarries) {
  const std::string all = "time,host,program,pid,message";
  EXPECT_EQ(read(all, "Jan  2 10:15:32 box postfix/smtpd[12]: to: a"),
            "syslog\nJan  2 10:15:32|box|postfix/smtpd|12|to: a\n");
  EXPECT_EQ(read(all, "2027-01-02T10:15:32.5+01:00 box kernel: up"),
            "syslog\n2027-01-02T10:15:32.5+01:00|box|kernel||up\n");
  EXPECT_EQ(read(all, R"(<34>1 2027-01-02T10:15:32Z box su 7 - [a b="c"] no)"),
            "syslog\n2027-01-02T10:15:32Z|box|su|7|no\n");
  EXPECT_EQ(read("SRC,DPT", "Jan  2 10:15:32 box kernel: IN=eth0 OUT= SRC=192.0.2.1 DPT=22"), "syslog\n192.0.2.1|22\n");
  EXPECT_EQ(read("user.id", R"(Jan  2 10:15:32 box app[1]: {"user": {"id": 7}})"), "syslog\n7\n");
}

TEST_F(LogFormats, ThoseThatNameTheirParts) {
  EXPECT_EQ(read("msg,n", R"(level=info msg="n=1 \"a\"" n=2 n=3)"), "logfmt\nn=1 \"a\"|2\n");
  EXPECT_EQ(read("'.a.b,c[1]'", "[{\"a\": {\"b\": 1},\n  \"c\": [2, 3]}]"), "json\n1|3\n");
  EXPECT_EQ(read("srcaddr,3", "version srcaddr port\n2 192.0.2.1 80"), "csv\n192.0.2.1|80\n");
  EXPECT_EQ(read("client,time,uid",
                 "#separator \\x09\n#fields\tts\tuid\tid.orig_h\n#types\ttime\n17.5\ta b\t192.0.2.1\n#close\tx"),
            "zeek\n192.0.2.1|17.5|a b\n");
  EXPECT_EQ(out("hashcut distinct -c 1,2", "name,1\na,b\n"), "b\tb\n");
  EXPECT_EQ(out("hashcut distinct -c b", "sep=;\r\na;b\r\n1;2\r\n"), "2\n");
}

TEST_F(LogFormats, TemplatesAndPatterns) {
  const std::string format = R"(--log-format '${host}:$remote_addr $time_local "$request" rt=$request_time')";
  EXPECT_EQ(read("host,client,time_local,path,duration",
                 R"(a:192.0.2.1 02/Jan/2027:10:15:32 +0000 "GET /x?y HTTP/1.1" rt=0.5)", format),
            "template\na|192.0.2.1|02/Jan/2027:10:15:32 +0000|/x|0.5\n");
  EXPECT_THAT(refusal(1, "hashcut top -c hots " + format, "a\n"), HasSubstr("did you mean \"host\""));
  EXPECT_THAT(refusal(2, "hashcut top -c a --log-format ' [] '", "a\n"), HasSubstr("single quotes"));
  EXPECT_EQ(out(R"(hashcut count -f 1 --pattern 'n=(?P<n>\d+)' --where 'n>1')", "a n=2\nb n=1\nc\n"), "1\ta\n");
  EXPECT_EQ(err, "");
}

TEST_F(LogFormats, ALineThatDoesNotFitIsABadRecord) {
  folder.write("log",
               "PHP Warning: 500 things are wrong here and there 500\n"
               R"(192.0.2.1 - - [02/Jan/2027:10:15:32 +0000] "GET / HTTP/1.1" 500 5)"
               "\n");
  EXPECT_EQ(out("hashcut count -c client log"), "1\t192.0.2.1\n");
  EXPECT_THAT(err, HasSubstr("log:1 (the line does not fit"));
  EXPECT_EQ(out("hashcut filter --where 'status!=200' log | cut -c1-9"), "192.0.2.1\n");
  EXPECT_THAT(refusal(1, "hashcut count -f 1 --where status=500 --invalid fail log"), HasSubstr("log:1: "));
  EXPECT_THAT(refusal(1, "hashcut count -c stauts log"), HasSubstr("did you mean \"status\""));
  EXPECT_THAT(refusal(1, "hashcut count -c client --input-format squid log"), HasSubstr("no record"));
}

TEST_F(LogFormats, ALogsOwnPartsGoWithThoseThatItCarries) {
  const std::string line = R"(192.0.2.1:5123 - - [02/Jan/2027:10:15:32 +0000] "GET /a HTTP/1.1" 200 5 rt=0.5)";
  EXPECT_EQ(out("hashcut count -c client,path --weight rt --every 1h --zone UTC", line),
            "0.5\t2027-01-02T10:00:00Z\t192.0.2.1\t/a\n");
  EXPECT_EQ(out("hashcut distinct -c program,id", R"(Jan  2 10:15:32 box app[1]: {"id": 7})"), "app\t7\n");
  EXPECT_EQ(out("hashcut distinct -c level", R"(10:15 level=error body={"level":"x"})"), "error\n");
  EXPECT_EQ(out("{ seq -f 'notice %g' 40; echo 'web-1  | '\"$(cat)\"; } | hashcut distinct -c status", line), "200\n");
}

TEST_F(LogFormats, AListMayHaveTheFormatOfTheInput) {
  const std::string access = R"(192.0.2.1, 10.0.0.1 - - [02/Jan/2027:10:15:32 +0000] "GET / HTTP/1.1" 200 5)";
  for (const std::string& text :
       {access, std::string("client action\n192.0.2.1 ACCEPT"), std::string("a=1 client=192.0.2.1")}) {
    folder.write("in", text + '\n');
    EXPECT_EQ(out("hashcut filter -c client --in in in"), text + '\n');
    EXPECT_EQ(out("hashcut filter --list-key client --in in", "10.0.0.1\n192.0.2.1\n"), "192.0.2.1\n");
  }
}

TEST_F(LogFormats, AHeaderIsKnownByItsNames) {
  EXPECT_EQ(out("hashcut distinct -c 2", "a,5\nb,6\n"), "5\n6\n");
  EXPECT_EQ(out("hashcut distinct -c 2", "k,n\nb,6\n"), "6\n");
  EXPECT_EQ(out("hashcut filter --since 2027-01-02", "day,k\n2027-01-01,a\n2027-01-03,b\n"), "day,k\n2027-01-03,b\n");
  EXPECT_THAT(refusal(1, "hashcut count --every 1d", "id,created\n1000000001,2027-01-02\n"), HasSubstr("--time"));
}

TEST_F(LogFormats, MessagesNameWhatWouldWork) {
  EXPECT_THAT(
      refusal(1, "hashcut top --ip", "2027/01/02 10:15:32 [error] 7#7: failed, client: 192.0.2.1, server: 10.0.0.1\n"),
      HasSubstr("-e 'client: ([^ ,]+)' picks 192.0.2.1"));
  EXPECT_THAT(refusal(1, "hashcut top --ip", R"({"from": "192.0.2.1", "to": "10.0.0.1"})"),
              HasSubstr("-j with the path of \"from\""));
  EXPECT_THAT(refusal(1, "hashcut top -c a --where levle=info", "a=1 level=info\n"),
              HasSubstr("did you mean \"level\""));
  EXPECT_EQ(out("hashcut top -c a --where level=INFO", "a=1 level=info\n"), "");
  EXPECT_THAT(err, HasSubstr("its part \"level\" is \"info\""));
  EXPECT_THAT(refusal(2, "hashcut comm a b"), HasSubstr("intersect"));
}

using Conditions = Example;

TEST_F(Conditions, CompareNumbersExactly) {
  folder.write("in", "-1\n0.01\n1e-2\n0.0100000000001\n9007199254740993\n1e30\n-\n2x\n");
  const auto kept = [&](const std::string& condition) {
    return out("hashcut filter in --where '" + condition + "' | paste -sd ' '");
  };
  EXPECT_EQ(kept("1 <= 0.01"), "-1 0.01 1e-2\n");
  EXPECT_EQ(kept("1>0.01"), "0.0100000000001 9007199254740993 1e30\n");
  EXPECT_EQ(kept("1>9007199254740992"), "9007199254740993 1e30\n");
  EXPECT_EQ(kept("1>=1e29"), "1e30\n");
  EXPECT_EQ(kept("1<-0.9999999999"), "-1\n");
  EXPECT_EQ(kept("1 !~ ^[0-9]"), "-1 -\n");
  EXPECT_THAT(refusal(2, "hashcut top in --where 'time>2027-01-02'"), HasSubstr("--since"));
  EXPECT_THAT(refusal(2, "hashcut top in --where '1 => 2'"), HasSubstr("PART OP VALUE"));
}

using Times = Example;

TEST_F(Times, AreFoundInEachSpelling) {
  const std::string log =
      "2027-01-02 11:15:32,5 INFO\n[Sat Jan 02 11:15:32.1 2027] [error]\n20270102T101532Z\n1798884932000000 "
      "x\n2027-01-02 10:15:32 UTC\n2027-01-02T15:45:32+0530 x\n2027/01/02 - 11:15:32 | 200\n2027-01-02 02:15:32.1 -08 "
      "[7] LOG\n";
  EXPECT_EQ(out("TZ=Europe/Berlin hashcut count --every 1s --invalid fail", log), "8\t2027-01-02T11:15:32+01:00\n");
  EXPECT_EQ(out("TZ=Asia/Tokyo hashcut count --every 1h", "#Fields: time x date\n10:15:32 a 2027-01-02\n"),
            "1\t2027-01-02T19:00:00+09:00\n");
  EXPECT_EQ(out("hashcut count --zone UTC --every 1m --time at --time-format '%d.%m.%Y %H:%M:%S.%f%z'",
                "at=\"02.01.2027 11:15:32.25+0100\"\n"),
            "1\t2027-01-02T10:15:00Z\n");
  for (const char* unclear :
       {"01/02/2027", "2027-01-02 03:15:32 PM", "2027-01-02 10:15:32 EST", "2027-02-30", "2027-01-02 3:15"}) {
    EXPECT_THAT(refusal(1, "hashcut count --every 1d", fmt::format("time,k\n{},a\n", unclear)),
                HasSubstr("--time-format"))
        << unclear;
  }
}

TEST_F(Times, AWindowIncludesItsStartAndNotItsEnd) {
  const std::string log = "1798884931.9 a\n1798884932 b\nno time\n1798884933 c\n";
  EXPECT_EQ(out("hashcut filter --since @1798884932 --until '2027-01-02 11:15:33+01:00'", log), "1798884932 b\n");
  EXPECT_THAT(err, HasSubstr("skipped 1 record"));
  EXPECT_EQ(out("for ago in 1 3; do date -d \"$ago hours ago\" \"+%s $ago\"; done | hashcut distinct -f 2 --since 2h"),
            "1\n");
  EXPECT_THAT(refusal(2, "hashcut top --since 01/02/2027", log), HasSubstr("2027-01-02"));
  EXPECT_THAT(refusal(2, "TZ=Europe/Berln hashcut count --every 1h", log), HasSubstr("TZ \"Europe/Berln\""));
}

TEST_F(Times, IntervalsFollowTheClockWhenItChanges) {
  EXPECT_EQ(out("hashcut count --zone America/Sao_Paulo --every 1d", "2018-11-04T02:59:59Z\n2018-11-04T03:00:00Z\n"),
            "1\t2018-11-03T00:00:00-03:00\n1\t2018-11-04T01:00:00-02:00\n");
  const std::string twice = "2020-11-01T04:30:00Z\n2020-11-01T05:30:00Z\n2020-11-01T05:40:00Z\n";
  EXPECT_EQ(out("hashcut count --zone America/Havana --every 1d", twice), "3\t2020-11-01T00:00:00-04:00\n");
  EXPECT_EQ(out("hashcut count --zone America/Havana --every 1h", twice),
            "1\t2020-11-01T00:00:00-04:00\n2\t2020-11-01T00:00:00-05:00\n");
}

TEST_F(Times, SyslogsYearIsThatOfItsOwnFile) {
  folder.write("log", "Feb 29 10:00:00 box a: x\nMar  2 05:00:00 box a: x\nMar  2 07:00:00 box a: x\n");
  out("touch -d 2021-03-01T06:00Z log && tar cf logs.tar log");
  for (const char* input : {"log", "logs.tar"}) {
    EXPECT_EQ(out(fmt::format("hashcut count --zone UTC --every 1d {} | cut -f2 | cut -c1-10", input)),
              "2020-02-29\n2020-03-02\n2021-03-02\n");
  }
}

}  // namespace
}  // namespace hashcut::test
