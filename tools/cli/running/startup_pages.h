#pragma once

namespace hashcut::cli {

// Loading libraries makes their symbol tables and initialisers resident, and nothing reads those again. With RE2's
// Abseil or with ICU that is megabytes of the budget, so this hands them back. Call it before any thread starts.
void release_startup_pages();

}  // namespace hashcut::cli
