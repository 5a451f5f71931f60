// Internal: what the jobs on filter files share.
#pragma once

#include <hashcut/jobs/bloom.h>
#include <hashcut/sets/filter_shape.h>

#include "core/filter_file/filter_header.h"

namespace hashcut {

// The key options that the filter remembers. Throws if `options` ask for others.
KeyOptions remembered_keys(const FilterHeader& header, const BloomOptions& options);

// Throws if that fill takes the filter past twice its promised rate.
void check_not_overfull(const FilterHeader& header, const FilterFill& fill, const std::string& path);

// Throws if no filter could be written to `path`. For use before what may be hours of reading.
void check_writable(const std::string& path);

bool is_same_file(const std::string& path, const std::string& other);

}  // namespace hashcut
