// --estimate, which `distinct` and `intersect` take.
#pragma once

#include <hashcut/jobs/estimate.h>

#include <functional>

#include "tools/cli/syntax/arguments.h"

namespace hashcut::cli {

namespace option {
inline constexpr Option estimate{
    "estimate", 0, "", "print only about how many results there are, with 95% bounds; one pass, no disk", Role::local};
}  // namespace option

// Runs `job`, which must use `resources`, in a Session, and prints what it gives.
void print_estimate(const Arguments& arguments, Resources& resources, const std::function<Estimate()>& job);

}  // namespace hashcut::cli
