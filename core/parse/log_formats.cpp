// The logs that are known by name. In their templates a variable is one word, unless these follow its `$`, in order:
//
//     !   a line fits if it gets this far          #   it starts with a digit or a sign
//     *   it may hold blanks                       3   it is three words, of which the last two are such numbers
//
// A name that starts with `_` is shown to no one, but other parts may derive from it; see log_template.cpp.
#include <algorithm>

#include "core/parse/log_format.h"

namespace hashcut {
namespace {

// Each of `heads` with each of `tails`.
LogFormat format(std::string name, std::initializer_list<std::string> heads,
                 std::initializer_list<std::string> tails = {""}) {
  LogFormat made{std::move(name)};
  for (const std::string& head : heads) {
    for (const std::string& tail : tails) made.templates.push_back(LogTemplate::from_notation(head + tail));
  }
  return made;
}

// A user's name may hold blanks, so the dash of the unused ident is what tells a virtual host from a client. Of a
// forwarded-for list, the client is the first. Docker Compose puts a name and a bar in front.
LogFormat access() {
  return format("access",
                {"$_client - $*user", "$_client, $*_ - $*user", "$vhost $_client - $*user", "$_client $_ $user",
                 "$vhost $_client $_ $user", "$*_ | $_client - $*user"},
                {R"( [$!*#time] "$*_request" $#status $#bytes "$*referrer" "$*agent")"});
}

LogFormat squid() {
  return format("squid", {"$#time $#_milliseconds $client $result/$!#status $#bytes $method $url $user "
                          "$hierarchy/$server $type"});
}

// HTTP, TCP, errors, lines that are cut short, connections with no log option, and notices.
LogFormat haproxy() {
  const std::string client = "$*_peer [$#time] ";
  const std::string served = client + "$frontend $backend/$server $#_/$#_/";
  return format("haproxy", {served + R"($#_/$#_/$#_milliseconds $!#status $#bytes $_ $_ $termination $*_"$*_request")",
                            served + "$#_milliseconds $!#bytes $termination", client + "$frontend/$_: $!*message",
                            client + "$!frontend", "$*_prefix: Connect from $_peer to $_ ($!frontend/",
                            "$*_prefix haproxy[$#_]: $!*message"});
}

// The application load balancer has a type in front of the classic one's fields, and more behind.
LogFormat elb() {
  return format("elb", {"$#time", "$type $#time"},
                {R"( $elb $_peer $target $#3_durations $!#status $target_status $#received_bytes $#bytes "$*_request" )"
                 R"("$*agent" $ssl_cipher $ssl_protocol $target_group "$*trace_id" "$*vhost")"});
}

// What S3 does by itself has a bare dash for a request.
LogFormat s3() {
  const std::string head = "$owner $bucket [$*#time] $client $user $request_id $operation $key ";
  const std::string numbers = " $!#status $error $#bytes $#object_size $#_milliseconds $#_ ";
  return format("s3", {head + R"("$*_request")" + numbers + R"("$*referrer" "$*agent" $version $_ $_ $_ $_ $vhost)",
                       head + "-" + numbers + "$referrer $agent", "$owner $bucket [$*#time] $!client $user"});
}

// The old time, ISO's, RFC 5424 without and with structured data, and old lines that name no program.
LogFormat syslog() {
  const std::string rfc_5424 = "<$#_>1 $#time $host $program $!pid $_ ";
  return format("syslog", {"$3time $host $_tag: $!*message", "$#time $host $_tag: $!*message",
                           "<$#_>1 $#time $host $program $pid $_ - $!*message", rfc_5424 + "[$*_] $*message",
                           "$3time $host $!*message"});
}

}  // namespace

std::span<const LogFormat> known_log_formats() {
  static const LogFormat formats[] = {access(), squid(), haproxy(), elb(), s3(), syslog()};
  return formats;
}

bool LogFormat::has(std::string_view part) const {
  return std::ranges::any_of(templates, [&](const LogTemplate& each) { return each.find(part) != nullptr; });
}

std::vector<std::string> LogFormat::names() const {
  std::vector<std::string> all;
  for (const LogTemplate& each : templates) {
    for (const LogTemplate::Part& part : each.parts) {
      if (!std::ranges::contains(all, part.name)) all.push_back(part.name);
    }
  }
  return all;
}

}  // namespace hashcut
