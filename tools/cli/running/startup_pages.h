#pragma once

namespace hashcut::cli {

// Loading libraries makes their symbol tables and initialisers resident, and nothing reads those again. With RE2's
// Abseil and OpenSSL that is megabytes of the budget, so this hands them back. Call it before any thread starts.
void release_startup_pages();

}  // namespace hashcut::cli
