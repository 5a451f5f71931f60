// All parts of one record, for people to choose from.
#pragma once

#include <hashcut/jobs/parts.h>

#include "core/parse/part_reader.h"

namespace hashcut {

// `record` is padded. One that does not fit its layout has no named parts.
RecordParts describe_record(std::string_view record, const Layout& layout, const RecordFormat& format,
                            const Plan& plan);

}  // namespace hashcut
