#pragma once

namespace hashcut::cli {

// Code and constants stay resident once they have been touched, and the loader, the command line and each phase of a
// job touch others. This gives them all back, so that a small budget holds only those in use. It takes about a
// millisecond.
void release_idle_code();

}  // namespace hashcut::cli
