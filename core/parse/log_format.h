// Logs whose lines follow a template.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/keys/variables.h"
#include "core/parse/part_reader.h"

namespace hashcut {

struct LogTemplate {
  // Turns values into those of another part, such as requests into their methods. Only durations need `scratch`.
  using Cut = void (*)(std::span<std::string_view> values, Scratch* scratch);

  // A part is the text of some steps, and what the cuts leave of that.
  struct Part {
    std::string name;
    size_t first_step;
    size_t last_step;
    std::vector<Cut> cuts;
  };

  // As in nginx's `log_format`. Throws a usage error if it has no variable.
  static LogTemplate from_nginx(std::string_view text);
  // In the notation of log_formats.cpp.
  static LogTemplate from_notation(std::string_view text);

  const Part* find(std::string_view name) const;

  std::vector<TemplateStep> steps;
  size_t anchor = 0;  // a line fits if it reaches this step; after that it may end anywhere
  std::vector<Part> parts;
};

// A line is read by the first template that it fits.
struct LogFormat {
  bool has(std::string_view part) const;
  // For people, in the order of a line.
  std::vector<std::string> names() const;

  std::string name;
  std::vector<LogTemplate> templates;
};

std::span<const LogFormat> known_log_formats();

// Finds some parts in the lines of one format. Any thread may use it.
class LogSplitter {
 public:
  struct Wanted {
    std::string name;
    size_t column;
  };

  // `format` must outlive it.
  LogSplitter(const LogFormat& format, const std::vector<Wanted>& wanted);

  // All parts of a line that does not fit are Gap::broken.
  void split(std::span<const std::string_view> lines, Column* columns, Scratch& scratch) const;
  // For a splitter of one part that is no duration.
  std::string_view part_of(std::string_view line) const;

 private:
  struct Pick {
    const LogTemplate::Part* part;  // null if the template lacks it
    size_t column;
  };
  struct Route {
    const LogTemplate& model;
    std::vector<Pick> picks;
    size_t last_step;
  };
  struct Batch;

  void split(Batch& batch) const;
  static void follow(const Route& route, Batch& batch);

  std::vector<Route> routes_;
};

// Those of a job's parts that `log` has.
std::vector<LogSplitter::Wanted> parts_in(const LogFormat& log, const RecordFormat& format);

}  // namespace hashcut
